package io.tidemark.client;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value as it was at one moment, which nobody can change any more.
 *
 * @param shared the object that all callers get, unless there is a {@code copier}
 * @param bytes null if the value is absent, or has no encoding
 * @param isShareable false if it can be neither shared nor copied, and is for its maker alone
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Frozen<V>(
    @Nullable V shared,
    @Nullable Supplier<V> copier,
    byte @Nullable [] bytes,
    boolean isShareable) {

  static <V> Frozen<V> unshareable(@Nullable V value) {
    return new Frozen<>(value, null, null, false);
  }

  boolean isAbsent() {
    return shared == null && copier == null;
  }
}
