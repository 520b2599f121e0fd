package io.tidemark.acceptance.operations;

import static org.awaitility.Awaitility.await;

import io.tidemark.acceptance.Fixture;
import io.tidemark.acceptance.Region;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;

/** For the class: {@code eu}, with a ledger, and {@code us}. Both send canaries. */
abstract class OnTwoRegions extends Fixture {
  static Region eu;
  static Region us;
  static Api api;

  static void startRegions(Topology inEu) {
    String namespace = "ops-" + UUID.randomUUID().toString().substring(0, 8);
    String canary = "canary: {interval: 200ms}";
    RedisOptions options =
        RedisOptions.defaults().config("maxmemory 100mb", "maxmemory-policy volatile-lru");
    var far =
        CompletableFuture.supplyAsync(
            () -> new Region(namespace, Topology.STANDALONE, options, "region: us", canary));
    eu = new Region(namespace, inEu, options, "region: eu", "ledger: {}", canary);
    us = far.join();
    api = Api.of(eu.invalidator, namespace);
  }

  @BeforeEach
  void awaitBothRegions() {
    await().until(() -> state("eu").equals("current") && state("us").equals("current"));
  }

  static String state(String region) {
    return api.region(region).path("state").asText();
  }

  @AfterAll
  static void stopRegions() {
    eu.close();
    us.close();
  }
}
