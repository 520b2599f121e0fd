package io.tidemark.acceptance;

import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** For tests that break things: a region and a topic for the class, on each topology. */
@ParameterizedClass
@EnumSource(names = {"STANDALONE", "CLUSTER"})
abstract class OnOwnRegion extends Fixture {
  private static Region current;

  @Parameter Topology topology;
  Region region;

  @BeforeEach
  void awaitWorkingRegion() {
    if (current == null) {
      current =
          new Region(
              "own-" + UUID.randomUUID(),
              topology,
              RedisOptions.defaults().proxied(),
              "-Ddw.redis.maxLogSize=256KiB",
              "-Ddw.kafka.partitions=3");
    }
    region = current;
    region.invalidator.awaitReady();
    region.reconnect();
    region.awaitPurge();
  }

  @AfterParameterizedClassInvocation
  static void closeRegion() {
    if (current != null) {
      current.close();
      current = null;
    }
  }
}
