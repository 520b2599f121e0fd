package io.tidemark.invalidator.purge;

import static io.tidemark.redis.Script.number;

import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Script;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The steps of a pass, each one script on one bucket. */
record BucketScripts(RedisLink redis) {
  private static final Script<List<Object>> BEGIN = script("begin.lua");
  private static final Script<List<Object>> DETACH = script("detach.lua");
  private static final Script<List<Object>> COMMIT = script("commit.lua");
  private static final Script<Long> DRAIN =
      Script.returningNumber(BucketScripts.class, "drain.lua");

  /** In the order of the scripts' codes. */
  enum Verdict {
    /** The bucket is not at this step of this pass, or has no need of it. */
    SUPERSEDED,
    DONE,
    /** Nothing was done, because sets are still to be drained. */
    DRAIN_FIRST,
    /** The log was trimmed past its mark, so the bucket has been reborn. */
    OVERRUN,
    /** Nothing was done, because entries were built from caches that the step took as unused. */
    BUILT_ON
  }

  /** {@code targets} are those whose detached sets now need draining, or the caches built on. */
  record Reply(Verdict verdict, long mark, long born, boolean trusted, List<TargetId> targets) {}

  /** A step's place: the {@code number}th of the pass {@code pass}. */
  record Step(long pass, int number) {}

  /** {@code logStart} is the time after which the log has every frame. */
  CompletableFuture<Reply> begin(Bucket bucket, long pass, long floor, long logStart, Head head) {
    return run(
        BEGIN,
        List.of(bucket.state()),
        List.of(
            number(pass),
            number(floor),
            number(logStart),
            number(head.seq()),
            number(head.opened())));
  }

  /** Entries stamped before the frame that named one of their targets do not survive. */
  CompletableFuture<Reply> detach(Bucket bucket, Step step, Targets targets) {
    Map<TargetId, Long> indexed = targets.indexed();
    List<TargetId> unused = targets.cachesTakenAsUnused();
    List<byte[]> keys = new ArrayList<>(List.of(bucket.state(), bucket.pending()));
    List<Long> thresholds = new ArrayList<>(indexed.values());
    indexed.keySet().forEach(target -> keys.add(bucket.index(target)));
    indexed.keySet().forEach(target -> keys.add(bucket.detached(target)));
    targets.forEachKeyIn(
        bucket,
        (key, seq) -> {
          keys.add(bucket.entry(key));
          thresholds.add(seq);
        });
    unused.forEach(cache -> keys.add(bucket.index(cache)));
    ByteBuffer packed = ByteBuffer.allocate(thresholds.size() * Long.BYTES);
    thresholds.forEach(packed::putLong);
    return run(
        DETACH,
        keys,
        List.of(number(step.pass), number(step.number), number(indexed.size()), packed.array()));
  }

  /** Returns how many entries were unlinked. */
  CompletableFuture<Long> drain(Bucket bucket, TargetId target, List<byte[]> members) {
    List<byte[]> keys = new ArrayList<>(members.size() + 3);
    keys.addAll(List.of(bucket.pending(), bucket.detached(target), bucket.index(target)));
    members.forEach(member -> keys.add(bucket.entry(member)));
    return DRAIN.run(redis, keys, List.of(target.bytes()));
  }

  CompletableFuture<Reply> commit(Bucket bucket, Step step) {
    return run(
        COMMIT,
        List.of(bucket.state(), bucket.pending()),
        List.of(number(step.pass), number(step.number)));
  }

  private CompletableFuture<Reply> run(
      Script<List<Object>> script, List<byte[]> keys, List<byte[]> arguments) {
    return script
        .run(redis, keys, arguments)
        .thenApply(
            reply ->
                new Reply(
                    Verdict.values()[((Long) reply.get(0)).intValue()],
                    (Long) reply.get(1),
                    (Long) reply.get(2),
                    (Long) reply.get(3) == 1,
                    ((List<?>) reply.get(4))
                        .stream().map(id -> TargetId.wrap((byte[]) id)).toList()));
  }

  private static Script<List<Object>> script(String file) {
    return Script.returningList(BucketScripts.class, file);
  }
}
