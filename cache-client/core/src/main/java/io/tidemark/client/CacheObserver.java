package io.tidemark.client;

/** What happens in one cache, for metrics. Implementations are quick and never throw. */
interface CacheObserver {
  CacheObserver NONE = new CacheObserver() {};

  /** How a request for one key was answered. */
  enum Result {
    L1,
    L2,
    /** By a loader: this caller's, or one that it waited for. */
    LOAD,
    /** By an expired value. */
    STALE,
    /** By nothing, as there was no loader. */
    MISS,
    FAILURE
  }

  enum Incident {
    /** A value was invalidated while it was being loaded, and was not cached. */
    FILL_REFUSED,
    LEASE_WAIT,
    REFRESH,
    /** An entry in Redis was damaged, or written from another type or version. */
    UNREADABLE,
    /** A value was too large or had too many tags for Redis, or could not be encoded. */
    UNSTORABLE,
    LOAD_REJECTED
  }

  enum Verdict {
    CONSISTENT,
    MISMATCH,
    /** The value was invalidated in the meantime, or the reload failed. */
    INCONCLUSIVE
  }

  default void request(Result result) {}

  /** A call had to wait this long for a load, its own or another's. */
  default void miss(long nanos) {}

  default void audit(Verdict verdict) {}

  default void load(long nanos, boolean succeeded) {}

  default void incident(Incident incident) {}
}
