package io.tidemark.spring;

import io.tidemark.client.Integration;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Which cached values will do for one method.
 *
 * <p>A value that was put lacks the tags and parts that the method's own would have, and would
 * outlive their invalidation. So it does only for a method whose values have none. Any tag ends it,
 * in case a later value would have one, but a part's key does not. So until a load has shown that
 * there are no parts, it does only while nothing else has been invalidated since its write began,
 * and never as part of another value, which would outlive that.
 */
final class Reader {
  private final ValueTypes.@Nullable Known type;
  private final Class<?> wanted;
  private final boolean primitive;
  private volatile boolean seen;
  private volatile boolean dependent;

  /** For a method that returns this type. */
  Reader(ValueTypes.Known type, boolean tagged) {
    this.type = type;
    this.wanted = ClassUtils.resolvePrimitiveIfNecessary(type.raw());
    this.primitive = type.raw().isPrimitive() && type.raw() != void.class;
    this.dependent = tagged;
  }

  /** For callers of {@code Cache}, who have put whatever they read. */
  Reader() {
    this.type = null;
    this.wanted = Object.class;
    this.primitive = false;
    this.seen = true;
  }

  boolean accepts(Stored stored, boolean nested, Integration integration) {
    if (stored.value == null ? primitive : !wanted.isInstance(stored.value)) {
      return false;
    }
    if (stored.untagged && type != null && !stored.diesWithAnyTag) {
      return false; // Its writer has no such method, and took no care of our tags.
    }
    return !stored.untagged
        || (!dependent && (seen || (!nested && stored.logVersion == integration.logVersion())));
  }

  Stored loaded(@Nullable Object value, boolean hasDependencies) {
    if (hasDependencies) {
      dependent = true;
    }
    if (value != null) {
      seen = true; // An absence often has no tags where a value would.
    }
    return new Stored(value, type, false);
  }
}
