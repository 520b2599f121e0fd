package io.tidemark.client.codec;

/** The byte that starts each object. Changing one needs a new {@link Envelope#VERSION}. */
final class Tag {
  static final int NULL = 0;

  /** The handle of an object that came earlier. */
  static final int REFERENCE = 1;

  static final int STRING = 2;

  /** A class, then content in that class's form. */
  static final int OBJECT = 3;

  /** The next object in the JDK stream of this level. */
  static final int SERIAL = 4;

  /** A JDK stream's number. That stream has a reference to an object that it held earlier. */
  static final int SERIAL_REFERENCE = 5;

  /** An object, then any fields that its hooks do not restore. */
  static final int WATCHED = 6;

  /** A class and a constant's name, then the object, in case the reader's constant differs. */
  static final int CONSTANT = 7;

  /** A class and the name of its constant that has no content, such as a lambda. */
  static final int NAMED = 8;

  /** A surrogate's class, then its stand-in. */
  static final int SURROGATE = 9;

  /** A bare {@code Object} to synchronise on. */
  static final int LOCK = 10;

  /** Each of {@link Builtins} has a tag from here on. */
  static final int FIRST_BUILTIN = 16;

  private Tag() {}
}
