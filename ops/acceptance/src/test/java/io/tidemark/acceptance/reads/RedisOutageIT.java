package io.tidemark.acceptance.reads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.acceptance.Fixture;
import io.tidemark.acceptance.Region;
import io.tidemark.client.Tidemark;
import io.tidemark.stack.RedisNode;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** G5: reads are answered whatever is down, and caching comes back by itself. */
class RedisOutageIT extends Fixture {
  private static Region standalone;
  private static Region cluster;

  /** Which server fails. */
  enum Victim {
    STANDALONE,
    CLUSTER_NODE_WITH_THE_LOG,
    OTHER_CLUSTER_NODE;

    Region region() {
      return this == STANDALONE ? standalone : cluster;
    }

    RedisNode node() {
      return region().redis.nodes().stream()
          .filter(node -> holdsTheLog(node) == (this != OTHER_CLUSTER_NODE))
          .findFirst()
          .orElseThrow();
    }

    private boolean holdsTheLog(RedisNode node) {
      String head = new String(region().logKeys().head(), UTF_8);
      return node.call("KEYS", head).contains(head);
    }
  }

  private int nextKey;

  @BeforeAll
  static void startRegions() {
    standalone = new Region("outage", Topology.STANDALONE, RedisOptions.defaults());
    cluster = new Region("outage", Topology.CLUSTER, RedisOptions.defaults());
  }

  @AfterAll
  static void stopRegions() {
    standalone.close();
    cluster.close();
  }

  @ParameterizedTest
  @EnumSource
  void frozenRedisCostsOneTimeout(Victim victim) {
    Metered instance =
        own(Metered.of(victim.region().client().redisTimeout(Duration.ofSeconds(1))));
    var cache = cache(instance.tidemark());
    awaitCaching(victim.region(), instance);
    RedisNode node = victim.node();
    long before = instance.redisFailures();
    node.freeze();
    try {
      keys(200).forEach(key -> assertThat(cache.get(-key - 1, database.loader())).isEqualTo(1));
      assertThat(instance.redisFailures() - before).isEqualTo(1);
      assertThat(instance.gauge("tidemark.redis.available")).isZero();
    } finally {
      node.thaw();
    }
    awaitCaching(victim.region(), instance);
  }

  /** Reads that each waited out this client's timeout would take half an hour. */
  @ParameterizedTest
  @EnumSource
  void killedRedisCostsNoTimeoutAndInstancesStartWithoutIt(Victim victim) {
    Metered running = own(Metered.of(victim.region().client()));
    awaitCaching(victim.region(), running);
    RedisNode node = victim.node();
    List<Metered> instances;
    node.kill();
    try {
      instances = List.of(running, own(Metered.of(victim.region().client())));
      for (Metered instance : instances) {
        var cache = cache(instance.tidemark());
        int before = database.reads();
        keys(400).forEach(i -> assertThat(cache.get(-1 - i / 2, database.loader())).isEqualTo(1));
        assertThat(database.reads() - before).as("L1 shields the source").isLessThanOrEqualTo(200);
        await().until(() -> !instance.tidemark().health().redisAvailable());
      }
    } finally {
      node.restart();
    }
    instances.forEach(instance -> awaitCaching(victim.region(), instance));
  }

  @Test
  void blindnessIsReportedOnceAndBoundsEveryFormOfRead() {
    Metered instance = own(Metered.of(standalone.client().maxStaleness(Duration.ofSeconds(2))));
    Tidemark tidemark = instance.tidemark();
    var strict = cache(tidemark);
    var lenient =
        tidemark.cache(name + "2", Integer.class, Integer.class).serveWhileBlind().build();
    awaitCaching(standalone, instance);
    strict.getAll(List.of(-1, -2, -3), database.bulkLoader(tag));
    lenient.get(-1, database.loader(tag));
    strict.get(-4, database.loader(tag));
    ByteArrayOutputStream log = captureLog();

    standalone.invalidator.freeze();
    try {
      List.of(-1, -2, -3).forEach(database::write);
      standalone.publisher.invalidateTags(tag).join();
      await().until(() -> strict.getIfPresent(-4) == null);

      assertThat(strict.get(-1, database.loader(tag))).isEqualTo(2);
      assertThat(strict.getAll(List.of(-2), database.bulkLoader(tag))).containsValue(2);
      assertThat(strict.getAsync(-3, (key, load) -> completedFuture(2)).join()).isEqualTo(2);
      assertThat(lenient.get(-1, database.loader(tag))).isEqualTo(1);
      assertThat(tidemark.health().blind()).isTrue();
      assertThat(instance.gauge("tidemark.blind")).isEqualTo(1);
      await().until(() -> instance.gauge("tidemark.staleness.seconds") > 3.5);
      assertThat(log.toString(UTF_8)).containsOnlyOnce("Blind in namespace outage");
    } finally {
      standalone.invalidator.thaw();
    }
    await().until(() -> log.toString(UTF_8).contains("No longer blind"));
    await().until(() -> lenient.get(-1, database.loader(tag)) == 2);
  }

  private ByteArrayOutputStream captureLog() {
    PrintStream usual = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    own(() -> System.setErr(usual));
    return log;
  }

  /** Returns once keys in every bucket go to Redis and come back. */
  private void awaitCaching(Region region, Metered instance) {
    var cache =
        instance.tidemark().cache(name, Integer.class, Integer.class).localMaxEntries(0).build();
    await()
        .alias("caching in " + region.redis.topology())
        .pollInterval(Duration.ofMillis(100))
        .until(
            () -> {
              List<Integer> fresh = keys(100).stream().map(i -> nextKey++).toList();
              cache.getAll(fresh, database.bulkLoader());
              var health = instance.tidemark().health();
              return cache.getAll(fresh, (keys, load) -> Map.of()).size() == fresh.size()
                  && health.redisAvailable()
                  && !health.blind();
            });
  }
}
