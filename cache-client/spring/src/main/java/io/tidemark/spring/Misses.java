package io.tidemark.spring;

import io.tidemark.client.Integration.Moment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * When callers of {@code Cache} last missed each key. A value that they go on to put may have been
 * read from the source at any time since.
 *
 * <p>Most misses are never followed by a put, so older ones are kept only roughly. Every error is
 * towards an earlier time, which can cost a put and does not keep an old value.
 */
final class Misses {
  /** The caller of a miss whose put may come from any thread. */
  static final long ANYONE = 0;

  private static final int BATCH_SIZE = 10_000;
  private static final int MAX_BATCHES = 100;

  /** For this long, any put may belong to a miss that there was no room for. */
  private static final Duration LONGEST_LOAD = Duration.ofMinutes(10);

  private record Asker(long caller, String key) {}

  /** With no time, the caller has since put or evicted the key, and older misses do not count. */
  private record Miss(@Nullable Moment first, int count) {}

  /** Misses by the hash of their asker, all dated like the oldest. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Batch(int[] hashes, Moment oldest, long madeAt) {
    boolean has(Asker asker) {
      return Arrays.binarySearch(hashes, asker.hashCode()) >= 0;
    }
  }

  private static final Miss CLOSED = new Miss(null, 0);

  private final Map<Asker, Miss> recent = new ConcurrentHashMap<>();
  private final Deque<Batch> older = new ArrayDeque<>();

  /** The batches that there was no room for, oldest first, without their hashes. */
  private final Deque<Batch> forgotten = new ArrayDeque<>();

  synchronized void record(long caller, String key, Moment before) {
    Asker asker = new Asker(caller, key);
    Miss open = caller == ANYONE ? recent.get(asker) : null;
    // A put from any thread has to be as old as the first miss that is still open.
    set(asker, open == null ? new Miss(before, 1) : new Miss(open.first, open.count + 1));
  }

  /** The caller has evicted the key itself, and so knows that what it had read is old. */
  synchronized void forget(long caller, String key) {
    Asker asker = new Asker(caller, key);
    if (older.isEmpty()) {
      recent.remove(asker);
    } else {
      set(asker, CLOSED);
    }
  }

  /** The caller has found the key after all. Every hit comes here, so it takes no lock. */
  void forgetRecent(long caller, String key) {
    recent.computeIfPresent(
        new Asker(caller, key), (asker, miss) -> miss.first == null ? miss : null);
  }

  synchronized void forgetAll(long caller) {
    recent.replaceAll((asker, miss) -> asker.caller == caller ? CLOSED : miss);
  }

  /** When the miss was that a put follows, if it follows one. */
  synchronized @Nullable Moment take(long caller, String key) {
    Asker asker = new Asker(caller, key);
    Asker anyone = new Asker(ANYONE, key);
    Miss own = recent.get(asker);
    Moment since = own != null ? own.first : roughly(asker, anyone);
    forget(caller, key);
    if (own != null && since != null) {
      return since;
    }
    Miss open = recent.remove(anyone);
    if (open != null && open.count > 1) {
      recent.put(anyone, new Miss(open.first, open.count - 1));
    }
    return since != null || open == null ? since : open.first;
  }

  private @Nullable Moment roughly(Asker asker, Asker anyone) {
    dropExpired();
    if (!forgotten.isEmpty()) {
      return forgotten.element().oldest;
    }
    for (Batch batch : older) {
      if (batch.has(asker) || batch.has(anyone)) {
        return batch.oldest;
      }
    }
    return null;
  }

  private void set(Asker asker, Miss miss) {
    recent.put(asker, miss);
    if (recent.size() < BATCH_SIZE) {
      return;
    }
    recent.values().removeIf(CLOSED::equals);
    int[] hashes = recent.keySet().stream().mapToInt(Asker::hashCode).sorted().toArray();
    recent.values().stream()
        .map(Miss::first)
        .reduce(Moment::earlier)
        .ifPresent(oldest -> older.add(new Batch(hashes, oldest, System.nanoTime())));
    recent.clear();
    if (older.size() > MAX_BATCHES) {
      Batch dropped = older.remove();
      forgotten.add(new Batch(new int[0], dropped.oldest, dropped.madeAt));
      dropExpired();
    }
  }

  private void dropExpired() {
    long limit = System.nanoTime() - LONGEST_LOAD.toNanos();
    while (!forgotten.isEmpty() && forgotten.element().madeAt - limit < 0) {
      forgotten.remove();
    }
  }
}
