package io.tidemark.invalidator.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.SslOptions;
import io.tidemark.Namespace;
import io.tidemark.invalidator.source.Checkpoint;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.LogKeys;
import io.tidemark.redis.RedisAddress;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.RedisLogReader;
import io.tidemark.redis.Replies;
import io.tidemark.redis.Script;
import io.tidemark.stack.RedisDeployment;
import io.tidemark.stack.Topology;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two replicas with different settings write one log. Time passes by moving its {@code seq} on. */
class RollingDeployIT {
  private static final LogKeys KEYS = new LogKeys(new Namespace("shop"));
  private static final Checkpoint START = new Checkpoint(Uuid.ONE_UUID, List.of());
  private static final Duration STEP = Duration.ofMillis(500);

  private final RedisDeployment server =
      RedisDeployment.start(Path.of("target/deploy"), Topology.STANDALONE);
  private final RedisLink redis =
      new RedisLink(RedisAddress.parse(server.uri()), SslOptions.create(), Duration.ofSeconds(30));
  private final LogWriter cautious =
      new RedisLogWriter(
          redis,
          KEYS,
          "near",
          new LogSettings(List.of("near", "far"), Duration.ofSeconds(1), 2, 1 << 20));
  private final LogWriter bold =
      new RedisLogWriter(
          redis, KEYS, "near", new LogSettings(List.of("near"), Duration.ZERO, 4, 1 << 20));
  private long opened;

  @BeforeEach
  void open() {
    opened = cautious.open(null, START).seq();
  }

  @AfterEach
  void close() {
    redis.close();
    server.close();
  }

  @Test
  void settingsHoldWhileTheirReplicaCallsEvenIfItNeverWins() {
    for (int i = 0; i < 30; i++) {
      vouchAfter(STEP);
      cautious.inspect();
    }
    assertCautious();
  }

  @Test
  void outageDoesNotCountAgainstTheReplicaThatComesBackSecond() {
    vouchAfter(Duration.ofMinutes(5));
    vouchAfter(STEP);
    assertCautious();
  }

  @Test
  void settingsLapseOnceTheirReplicaHasGoneAndNothingIsVoided() {
    for (int i = 0; i < 11; i++) {
      vouchAfter(STEP);
    }
    assertThat(head().vouched()).isPositive();
    assertThat(head())
        .extracting(Head::sourceLag, Head::buckets, Head::opened)
        .containsExactly(0L, 4, opened);
  }

  private void assertCautious() {
    assertThat(head().vouched()).as("nobody has vouched for the far cluster").isZero();
    assertThat(head())
        .extracting(Head::sourceLag, Head::buckets, Head::opened)
        .containsExactly(1_000_000L, 2, opened);
  }

  private void vouchAfter(Duration time) {
    long seq = head().seq() + time.toNanos() / 1000;
    Replies.await(
        redis
            .commands()
            .hset(KEYS.head(), "seq".getBytes(StandardCharsets.US_ASCII), Script.number(seq)));
    assertThat(bold.append(START, new Batch(List.of(), List.of(), START), seq).written()).isTrue();
  }

  private Head head() {
    return new RedisLogReader(redis, KEYS).head();
  }
}
