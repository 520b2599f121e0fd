package io.tidemark.invalidator.purge;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.SslOptions;
import io.tidemark.client.store.Timers;
import io.tidemark.redis.RedisAddress;
import io.tidemark.redis.RedisLink;
import io.tidemark.stack.RedisDeployment;
import io.tidemark.stack.Topology;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/**
 * Runs seeded schedules of the real appender, follower, store and purge against a real Redis. To
 * replay one, pass {@code -Dsimulation.first=SEED -Dsimulation.count=1}.
 */
class SimulationIT {
  @Test
  void noScheduleGivesAStaleRead() {
    long first = Long.getLong("simulation.first", 0);
    long count = Long.getLong("simulation.count", 2000);
    long hits = 0;
    try (var server = RedisDeployment.start(Path.of("target/simulation"), Topology.STANDALONE);
        var redis =
            new RedisLink(
                RedisAddress.parse(server.uri()), SslOptions.create(), Duration.ofSeconds(30));
        var timers = new Timers()) {
      redis.connect();
      var shared = SimulatedInstance.Shared.on(redis, timers);
      for (long seed = first; seed < first + count; seed++) {
        hits += new Simulation(seed, redis, shared).run();
      }
    }
    assertThat(hits).as("reads that found a value to judge").isGreaterThanOrEqualTo(count);
  }
}
