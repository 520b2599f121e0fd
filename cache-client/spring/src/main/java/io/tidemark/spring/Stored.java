package io.tidemark.spring;

import org.jspecify.annotations.Nullable;

/** What a cache holds for a key. Only the value is state, which an audit compares. */
final class Stored {
  /** The {@link #type} of a value that no method has declared. */
  static final long UNDECLARED = 0;

  /** The {@link #putAt} of a value that has all its tags. */
  static final long TAGGED = -1;

  static final long UNCHECKED = 0;

  final @Nullable Object value;

  /** Tells apart the keys that have this entry's text. */
  final transient long fingerprint;

  /** The {@linkplain ValueType#id type} that its method declares. */
  final transient long type;

  /** When its write began, if it was put by a writer who named no tags. See {@link Reader}. */
  final transient long putAt;

  /** The {@linkplain Reader#id reader} that has run for such a put, and depended on nothing. */
  final transient long checkedBy;

  Stored(@Nullable Object value, long fingerprint, long type, long putAt, long checkedBy) {
    this.checkedBy = checkedBy;
    this.value = value;
    this.fingerprint = fingerprint;
    this.type = type;
    this.putAt = putAt;
  }

  boolean isUntaggedPut() {
    return putAt != TAGGED;
  }

  Stored checkedBy(Reader reader) {
    return new Stored(value, fingerprint, type, putAt, reader.id);
  }
}
