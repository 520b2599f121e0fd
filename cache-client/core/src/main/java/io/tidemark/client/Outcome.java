package io.tidemark.client;

import io.tidemark.client.CacheObserver.Result;
import org.jspecify.annotations.Nullable;

/**
 * How a flight ended. With neither a copy nor a failure, it was given up.
 *
 * @param leadersValue the object that the flight's leader gets. Others get theirs from the copy.
 * @param goodAt the copy suits any read that began before this local time, even if it has been
 *     invalidated since
 */
record Outcome<V>(
    @Nullable Copy<V> copy,
    @Nullable V leadersValue,
    @Nullable Throwable failure,
    Result source,
    long goodAt,
    Kind kind) {

  /** Unless it is shared, those who waited must try again. */
  enum Kind {
    SHARED,
    /** A value that cannot be cached, or an exception that may concern the leader alone. */
    PRIVATE,
    /** It says nothing of the source: the leader was stopped, or saw its own uncommitted data. */
    VOID,
    /** The flight goes on, and this waiter is to load beside it. */
    OVERDUE
  }

  static <V> Outcome<V> found(Copy<V> copy, @Nullable V value, Result level, long now) {
    return new Outcome<>(copy, value, null, level, now, Kind.SHARED);
  }

  static <V> Outcome<V> failed(Throwable failure, Kind kind) {
    return new Outcome<>(null, null, failure, Result.FAILURE, 0, kind);
  }

  static <V> Outcome<V> givenUp() {
    return new Outcome<>(null, null, null, Result.MISS, 0, Kind.VOID);
  }

  static <V> Outcome<V> overdue() {
    return new Outcome<>(null, null, null, Result.MISS, 0, Kind.OVERDUE);
  }
}
