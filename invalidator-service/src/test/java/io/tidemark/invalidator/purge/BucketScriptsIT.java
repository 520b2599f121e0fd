package io.tidemark.invalidator.purge;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.SslOptions;
import io.tidemark.Namespace;
import io.tidemark.Target;
import io.tidemark.invalidator.purge.BucketScripts.Step;
import io.tidemark.invalidator.purge.BucketScripts.Verdict;
import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.Layout;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisAddress;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;
import io.tidemark.stack.RedisDeployment;
import io.tidemark.stack.Topology;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BucketScriptsIT {
  private static final Layout LAYOUT = new Layout(new Namespace("shop"), 1);
  private static final Bucket BUCKET = LAYOUT.buckets().get(0);
  private static final TargetId TAG = TargetId.of(new Target.Tag("tag"));
  private static final Targets BATCH = new Targets(LAYOUT);

  static {
    BATCH.add(TAG, 150);
  }

  @Test
  void bucketTakesAPassesStepsOnlyInTurnAndOnlyWhenDrained() {
    try (var server = RedisDeployment.start(Path.of("target/scripts"), Topology.STANDALONE);
        var redis =
            new RedisLink(
                RedisAddress.parse(server.uri()), SslOptions.create(), Duration.ofSeconds(30))) {
      redis.connect();
      BucketScripts scripts = new BucketScripts(redis);
      byte[] member = {'k'};
      Replies.await(redis.commands().sadd(BUCKET.index(TAG), member));
      assertThat(scripts.begin(BUCKET, 7, 200, 100, head(100)).join().mark()).isEqualTo(100);

      // As after a failover that lost the detach, or the begin.
      assertThat(scripts.commit(BUCKET, new Step(7, 1)).join().verdict())
          .isEqualTo(Verdict.SUPERSEDED);
      assertThat(scripts.commit(BUCKET, new Step(8, 0)).join().verdict())
          .isEqualTo(Verdict.SUPERSEDED);
      assertThat(scripts.detach(BUCKET, new Step(7, 1), BATCH).join().verdict())
          .isEqualTo(Verdict.SUPERSEDED);

      assertThat(scripts.detach(BUCKET, new Step(7, 0), BATCH).join().targets())
          .containsExactly(TAG);
      assertThat(scripts.detach(BUCKET, new Step(7, 1), BATCH).join().verdict())
          .isEqualTo(Verdict.DRAIN_FIRST);
      assertThat(scripts.commit(BUCKET, new Step(7, 1)).join().verdict())
          .isEqualTo(Verdict.DRAIN_FIRST);

      scripts.drain(BUCKET, TAG, List.of(member)).join();
      assertThat(scripts.commit(BUCKET, new Step(7, 1)).join().mark()).isEqualTo(200);
      assertThat(scripts.begin(BUCKET, 9, 350, 300, head(400)).join().verdict())
          .isEqualTo(Verdict.OVERRUN);
    }
  }

  @Test
  void keysIndexIsLookedForOnlyOnceItsCacheIsKnownToBeBuiltOn() {
    try (var server = RedisDeployment.start(Path.of("target/scripts"), Topology.STANDALONE);
        var redis =
            new RedisLink(
                RedisAddress.parse(server.uri()), SslOptions.create(), Duration.ofSeconds(30))) {
      redis.connect();
      BucketScripts scripts = new BucketScripts(redis);
      TargetId part = TargetId.of(new Target.Key("größen", "1"));
      TargetId parts = TargetId.of(new Target.Cache("größen"));
      Targets batch = new Targets(LAYOUT);
      batch.add(TargetId.of(new Target.Key("größe", "n:1")), 140);
      batch.add(part, 150);
      for (TargetId index : List.of(part, parts)) {
        Replies.await(redis.commands().sadd(BUCKET.index(index), new byte[] {'k'}));
      }
      scripts.begin(BUCKET, 7, 200, 100, head(100)).join();

      BucketScripts.Reply refusal = scripts.detach(BUCKET, new Step(7, 0), batch).join();
      assertThat(refusal.verdict()).isEqualTo(Verdict.BUILT_ON);
      assertThat(refusal.targets()).containsExactly(parts);

      batch.noteBuiltOn(refusal.targets());
      assertThat(batch.indexed()).containsOnlyKeys(part);
      assertThat(scripts.detach(BUCKET, new Step(7, 0), batch).join().targets())
          .containsExactly(part);
    }
  }

  private static Head head(long seq) {
    return new Head(seq, seq, 0, 100, 0, 1, 0, true, 0, 0, Map.of());
  }
}
