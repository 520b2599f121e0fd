package io.tidemark.client;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A cache's options, checked and with their defaults filled in. See {@link CacheBuilder}.
 *
 * @param localMaxEntries negative if L1 is bounded by {@code localMaxBytes} instead
 * @param refreshExecutor null if a refresh runs on the thread of the caller who found it due
 * @param copyOnRead null if values are copied unless they are deeply immutable
 */
record CacheSettings(
    String name,
    String version,
    Duration ttl,
    Duration absentTtl,
    @Nullable Duration localTtl,
    double jitter,
    boolean earlyRefresh,
    Duration staleWhileRevalidate,
    Duration staleIfError,
    @Nullable Executor refreshExecutor,
    long localMaxEntries,
    long localMaxBytes,
    int maxValueBytes,
    @Nullable Boolean copyOnRead,
    boolean serveWhileBlind,
    int maxConcurrentLoads,
    Duration loadTimeout,
    Predicate<Throwable> sourceFailure,
    double audit,
    boolean showKeys) {

  /** How long an expired value is kept in case it is wanted. */
  long staleNanos() {
    return Math.max(staleWhileRevalidate.toNanos(), staleIfError.toNanos());
  }
}
