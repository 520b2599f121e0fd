package io.tidemark.spring;

import com.dynatrace.hash4j.hashing.Hashing;
import io.tidemark.Target;
import io.tidemark.client.Integration;

/**
 * One method's way of reading a cache, and what is known of the values that it loads.
 *
 * <p>A value that was put lacks the tags and parts that the method's own would have. A method that
 * has any does not use it. But a method shows them only by running, and may have them for only some
 * keys. So once something has been invalidated that could be one, the method runs for that key, and
 * the put value stays if it names none.
 */
final class Reader {
  /** The same in every instance. */
  final long id;

  final ValueType type;

  /** Whether callers wait for one load however long it takes, as {@code sync = true} asks. */
  final boolean sync;

  private volatile boolean hasRun;
  private volatile boolean dependent;

  Reader(String name, ValueType type, boolean sync, boolean tagged) {
    this.id = Hashing.xxh3_64().hashCharsToLong(name);
    this.type = type;
    this.sync = sync;
    this.dependent = tagged;
  }

  /** Whether the method has been seen to name a tag or to read a part. */
  boolean isDependent() {
    return dependent;
  }

  /** Whether an untagged put will do without running the method. */
  boolean trusts(Stored put, String cache, String key, Integration integration) {
    // Every put invalidates a key of its own cache, which few methods read their parts from.
    return hasRun
        ? !integration.isAnythingOutsideInvalidated(cache, put.putAt)
        : !integration.isAnythingElseInvalidated(new Target.Key(cache, key), put.putAt);
  }

  void ran(boolean hadDependencies) {
    if (hadDependencies) {
      dependent = true;
    }
    hasRun = true;
  }
}
