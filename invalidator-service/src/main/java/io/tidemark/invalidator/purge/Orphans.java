package io.tidemark.invalidator.purge;

import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.Entry;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;
import io.tidemark.redis.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Entries whose index Redis has evicted, so that no purge will find them. */
final class Orphans {
  private static final Script<Long> UNLINK =
      Script.returningNumber(Orphans.class, "sweep-orphan.lua");

  /** Enough for the targets of nearly every entry, without fetching a large value. */
  private static final int FIRST_LOOK = 512;

  private Orphans() {}

  /** Completes with 1 if it unlinked the entry. */
  static CompletableFuture<Long> unlinkIfUnlisted(RedisLink redis, Bucket.Key key) {
    byte[] entry = key.bucket().entry(key.target());
    return start(redis, entry, FIRST_LOOK)
        .thenCompose(
            start ->
                Entry.targetsEnd(start) <= start.length
                    ? CompletableFuture.completedFuture(start)
                    : start(redis, entry, Entry.targetsEnd(start)))
        .thenCompose(
            start -> {
              List<byte[]> names = new ArrayList<>(List.of(entry));
              for (TargetId target : Entry.targetsOf(start)) {
                names.add(key.bucket().index(target));
              }
              return UNLINK.run(redis, names, List.of(key.target().bytes()));
            });
  }

  private static CompletableFuture<byte[]> start(RedisLink redis, byte[] entry, int bytes) {
    return Replies.of(() -> redis.commands().getrange(entry, 0, bytes - 1));
  }
}
