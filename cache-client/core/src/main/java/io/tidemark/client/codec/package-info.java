/**
 * Turns object graphs into bytes and back. Start at {@link io.tidemark.client.codec.ObjectCodec}.
 *
 * <p>Each class has one {@code Form}, which {@code Forms} chooses once. Records, plain classes and
 * the common types of the JDK go field by field. A {@code Serializable} class with a {@code
 * writeObject} or {@code readObject} hook, or with closed fields, goes through the JDK's
 * serialisation, and whatever it holds comes back out to be written in its own form.
 *
 * <p>Bytes name a class by a digest of its name and fields, which {@code KnownClasses} looks up
 * among classes that are loaded already. Every value is decoded once before its bytes are handed
 * out, to catch constructors and hooks that do not bring it back.
 */
@NullMarked
package io.tidemark.client.codec;

import org.jspecify.annotations.NullMarked;
