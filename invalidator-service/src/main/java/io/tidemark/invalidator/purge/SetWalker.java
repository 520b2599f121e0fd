package io.tidemark.invalidator.purge;

import io.lettuce.core.RedisException;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.ValueScanCursor;
import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/**
 * Runs a script over every page of many sets, pipelined from one thread. At most {@code
 * concurrency} scans and as many scripts are in flight, so a slow Redis slows the walk, and memory
 * stays flat whatever the sets' sizes.
 */
final class SetWalker {
  /** An index set, live or detached. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record IndexSet(Bucket bucket, TargetId target, byte[] key) {}

  private record Scan(IndexSet set, CompletableFuture<ValueScanCursor<byte[]>> page) {}

  private record Call(IndexSet set, CompletableFuture<?> reply) {}

  /** The keys that one script is given, which take Redis about half a millisecond. */
  static final int PAGE_SIZE = 128;

  /** Several scripts' worth, so that Redis has work while a scan's reply is on its way. */
  private static final int SCAN_SIZE = 4 * PAGE_SIZE;

  private final RedisLink redis;
  private final int concurrency;
  private final Runnable betweenPages;

  /** {@code betweenPages} may pause the walk, or end it by throwing. */
  SetWalker(RedisLink redis, int concurrency, Runnable betweenPages) {
    this.redis = redis;
    this.concurrency = concurrency;
    this.betweenPages = betweenPages;
  }

  /**
   * Every set gets at least one call of {@code script}, with an empty page if need be.
   *
   * @return the buckets that failed and were left unfinished; they hold up no other
   */
  Map<Bucket, RedisException> walk(
      List<IndexSet> sets, BiFunction<IndexSet, List<byte[]>, CompletableFuture<?>> script) {
    Map<Bucket, RedisException> failed = new HashMap<>();
    Iterator<IndexSet> waiting = sets.iterator();
    Queue<Scan> scans = new ArrayDeque<>();
    Queue<Call> calls = new ArrayDeque<>();
    while (waiting.hasNext() || !scans.isEmpty()) {
      while (waiting.hasNext() && scans.size() < concurrency) {
        IndexSet set = waiting.next();
        if (!failed.containsKey(set.bucket)) {
          scans.add(scan(set, ScanCursor.INITIAL));
        }
      }
      Scan scan = scans.poll();
      if (scan != null && succeeds(scan.set, scan.page, failed)) {
        ValueScanCursor<byte[]> page = scan.page.join();
        if (!page.isFinished()) {
          scans.add(scan(scan.set, page));
        }
        // COUNT is only a hint: Redis sends a small set whole, and how small is configurable.
        List<byte[]> members = page.getValues();
        int from = 0;
        do {
          int to = Math.min(members.size(), from + PAGE_SIZE);
          calls.add(new Call(scan.set, script.apply(scan.set, members.subList(from, to))));
          awaitCalls(calls, concurrency - 1, failed);
          from = to;
        } while (from < members.size());
      }
      betweenPages.run();
    }
    awaitCalls(calls, 0, failed);
    return failed;
  }

  private Scan scan(IndexSet set, ScanCursor cursor) {
    ScanArgs pageSize = ScanArgs.Builder.limit(SCAN_SIZE);
    return new Scan(set, Replies.of(() -> redis.commands().sscan(set.key, cursor, pageSize)));
  }

  private static void awaitCalls(Queue<Call> calls, int leave, Map<Bucket, RedisException> failed) {
    while (calls.size() > leave) {
      Call call = calls.remove();
      succeeds(call.set, call.reply, failed);
    }
  }

  private static boolean succeeds(
      IndexSet set, CompletableFuture<?> reply, Map<Bucket, RedisException> failed) {
    try {
      Replies.await(reply);
    } catch (RedisException e) {
      failed.putIfAbsent(set.bucket, e);
    }
    return !failed.containsKey(set.bucket);
  }
}
