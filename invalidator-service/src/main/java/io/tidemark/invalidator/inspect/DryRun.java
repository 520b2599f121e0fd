package io.tidemark.invalidator.inspect;

import io.lettuce.core.RedisException;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.tidemark.Target;
import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.Layout;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.Replies;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Counts the entries that an event would invalidate in one Redis. */
public final class DryRun {
  /**
   * What an event would touch.
   *
   * @param precision {@code exact}; {@code atMost} if large tags were counted by their indexes,
   *     which may overlap and list expired entries; {@code atLeast} if time ran out, or for a whole
   *     cache, since entries built from it are not found; {@code about} for both
   */
  public record Reach(String name, long entries, String precision, @Nullable String problem) {}

  private record Lookup(Bucket bucket, TargetId target, Future<Long> size) {}

  private static final int MAX_LISTED = 20_000;
  private static final int PAGE = 500;

  private final Store store;
  private final Deadline deadline = Deadline.fromNow();
  private final Set<TargetId> listed = new HashSet<>();
  private final Set<String> wholeCaches = new HashSet<>();
  private long unlisted;
  private boolean tooMany;
  private boolean tooFew;

  private DryRun(Store store) {
    this.store = store;
  }

  public static Reach of(Store store, List<Target> targets) {
    try {
      return new DryRun(store).count(targets);
    } catch (RedisException e) {
      return new Reach(store.name(), 0, "atLeast", Replies.describe(e));
    }
  }

  private Reach count(List<Target> targets) {
    if (targets.contains(new Target.Everything())) {
      scan(Bucket.entriesPattern(store.keys().namespace()));
      return new Reach(store.name(), unlisted, tooFew ? "atLeast" : "exact", null);
    }
    Layout layout = store.layout();
    List<Lookup> lookups = new ArrayList<>();
    Map<Bucket, List<byte[]>> keys = new HashMap<>();
    for (Target target : targets) {
      TargetId id = TargetId.of(target);
      if (target instanceof Target.Cache cache) {
        wholeCaches.add(cache.name());
      } else if (inTime()) {
        layout
            .buckets()
            .forEach(
                bucket ->
                    lookups.add(
                        new Lookup(bucket, id, store.redis().commands().scard(bucket.index(id)))));
        if (id.isKey()) {
          keys.computeIfAbsent(layout.bucketOf(id), unused -> new ArrayList<>()).add(id.bytes());
        }
        if (lookups.size() >= PAGE) {
          settle(lookups, keys);
        }
      }
    }
    settle(lookups, keys);
    wholeCaches.forEach(this::scanCache);
    listed.removeIf(key -> wholeCaches.contains(((Target.Key) key.target()).cache()));
    String precision = tooMany ? (tooFew ? "about" : "atMost") : (tooFew ? "atLeast" : "exact");
    return new Reach(store.name(), listed.size() + unlisted, precision, null);
  }

  private void settle(List<Lookup> lookups, Map<Bucket, List<byte[]>> keys) {
    keys.forEach(this::list);
    lookups.forEach(this::countIndex);
    keys.clear();
    lookups.clear();
  }

  private void countIndex(Lookup index) {
    long size = Replies.await(index.size);
    if (size > 0 && (listed.size() + size > MAX_LISTED || deadline.hasPassed())) {
      unlisted += size;
      tooMany = true;
    } else if (size > 0) {
      for (ScanCursor cursor = ScanCursor.INITIAL; !cursor.isFinished() && inTime(); ) {
        var page =
            Replies.await(
                store
                    .redis()
                    .commands()
                    .sscan(index.bucket.index(index.target), cursor, ScanArgs.Builder.limit(PAGE)));
        list(index.bucket, page.getValues());
        cursor = page;
      }
    }
  }

  private void list(Bucket bucket, List<byte[]> members) {
    store.existing(bucket, members).forEach(member -> listed.add(TargetId.wrap(member)));
  }

  private void scanCache(String cache) {
    tooFew = true;
    scan(Bucket.pattern(store.keys().namespace(), new Target.Cache(cache)));
  }

  private void scan(String pattern) {
    ScanArgs entries = ScanArgs.Builder.matches(pattern).limit(PAGE);
    for (var primary : store.redis().primaries()) {
      for (ScanCursor cursor = ScanCursor.INITIAL; !cursor.isFinished() && inTime(); ) {
        var page = Replies.await(primary.scan(cursor, entries));
        unlisted += page.getKeys().size();
        cursor = page;
      }
    }
  }

  private boolean inTime() {
    boolean late = deadline.hasPassed();
    tooFew |= late;
    return !late;
  }
}
