package io.tidemark.invalidator.purge;

import static io.tidemark.redis.Script.number;
import static java.util.stream.Collectors.groupingBy;

import com.codahale.metrics.Counter;
import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.RedisException;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.tidemark.Namespace;
import io.tidemark.Target;
import io.tidemark.invalidator.purge.SetWalker.IndexSet;
import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;
import io.tidemark.redis.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One scan of a namespace's keys on every primary. */
final class Sweep {
  private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);
  private static final Script<Long> SWEEP_INDEX = script("sweep-index.lua");
  private static final Script<Long> SWEEP_ENTRIES = script("sweep-entries.lua");
  private static final Script<Long> RETIRE = script("retire.lua");

  private final RedisLink redis;
  private final Head head;
  private final SetWalker walker;
  private final Runnable betweenPages;
  private final Counter removed;
  private long examined;

  /** {@code head} comes with its record of caches. */
  Sweep(RedisLink redis, Head head, int concurrency, Runnable betweenPages, Counter removed) {
    this.redis = redis;
    this.head = head;
    this.walker = new SetWalker(redis, concurrency, betweenPages);
    this.betweenPages = betweenPages;
    this.removed = removed;
  }

  /**
   * Returns how many keys and index members it looked at.
   *
   * @throws RedisException at the end, if any primary failed
   */
  long run(Namespace namespace) {
    ScanArgs ours = ScanArgs.Builder.matches(Bucket.pattern(namespace)).limit(SetWalker.PAGE_SIZE);
    RedisException failure = null;
    for (var primary : redis.primaries()) {
      try {
        for (ScanCursor cursor = ScanCursor.INITIAL; !cursor.isFinished(); ) {
          KeyScanCursor<byte[]> page = Replies.await(primary.scan(cursor, ours));
          sweepPage(page.getKeys());
          betweenPages.run();
          cursor = page;
        }
      } catch (RedisException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
    return examined;
  }

  private void sweepPage(List<byte[]> page) {
    List<Bucket.Key> entries = new ArrayList<>();
    List<IndexSet> indexes = new ArrayList<>();
    List<CompletableFuture<?>> calls = new ArrayList<>();
    for (byte[] name : page) {
      Bucket.Key key = Bucket.parse(name);
      if (key == null) {
        continue;
      }
      switch (key.kind()) {
        case ENTRY -> entries.add(key);
        case INDEX, DETACHED -> indexes.add(new IndexSet(key.bucket(), key.target(), name));
        case STATE -> {
          if (key.bucketCount() != head.buckets()) {
            List<byte[]> records = List.of(name, key.bucket().pending());
            calls.add(count(RETIRE.run(redis, records, List.of(number(head.seq())))));
          }
        }
        case OTHER -> {}
      }
    }
    examined += entries.size();
    entries.stream()
        .collect(groupingBy(Bucket.Key::bucket))
        .forEach((bucket, found) -> calls.add(sweepEntries(bucket, found)));
    if (!head.trusted()) {
      entries.forEach(entry -> calls.add(count(Orphans.unlinkIfUnlisted(redis, entry))));
    }
    calls.forEach(Replies::await);
    walker
        .walk(indexes, this::sweepIndex)
        .forEach((bucket, failure) -> LOG.debug("Left {} for the next sweep", bucket, failure));
  }

  private CompletableFuture<?> sweepEntries(Bucket bucket, List<Bucket.Key> entries) {
    List<byte[]> names = new ArrayList<>(List.of(bucket.state()));
    List<byte[]> thresholds = new ArrayList<>();
    for (Bucket.Key entry : entries) {
      names.add(bucket.entry(entry.target()));
      thresholds.add(number(voidBefore(entry)));
    }
    return count(SWEEP_ENTRIES.run(redis, names, thresholds));
  }

  private long voidBefore(Bucket.Key entry) {
    if (entry.bucketCount() != head.buckets()) {
      return head.seq() + 1;
    }
    try {
      TargetId cache =
          TargetId.of(new Target.Cache(((Target.Key) entry.target().target()).cache()));
      return head.caches().getOrDefault(cache, head.opened());
    } catch (IllegalArgumentException e) {
      return head.opened(); // Not a name that we write, so it belongs to no cache.
    }
  }

  private CompletableFuture<?> sweepIndex(IndexSet index, List<byte[]> members) {
    examined += members.size();
    List<byte[]> names = new ArrayList<>(List.of(index.key()));
    members.forEach(member -> names.add(index.bucket().entry(member)));
    return count(SWEEP_INDEX.run(redis, names, List.of(index.target().bytes())));
  }

  private CompletableFuture<?> count(CompletableFuture<Long> call) {
    return call.thenAccept(removed::inc);
  }

  private static Script<Long> script(String file) {
    return Script.returningNumber(Sweep.class, file);
  }
}
