package io.tidemark.client.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A growing array of bytes, with the encodings of numbers and text that {@link Input} reads. */
final class Output {
  static final int MAX_BYTES = 256 << 20;

  private byte[] bytes = new byte[512];
  private int size;

  int size() {
    return size;
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  void writeByte(int value) throws MalformedException {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  void writeBoolean(boolean value) throws MalformedException {
    writeByte(value ? 1 : 0);
  }

  /** Seven bits to a byte, with the sign in the lowest bit, so that small numbers are short. */
  void writeNumber(long value) throws MalformedException {
    reserve(10);
    long rest = (value << 1) ^ (value >> 63);
    while ((rest & ~0x7FL) != 0) {
      bytes[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[size++] = (byte) rest;
  }

  void writeFixed(long value) throws MalformedException {
    reserve(Long.BYTES);
    for (int shift = 56; shift >= 0; shift -= 8) {
      bytes[size++] = (byte) (value >>> shift);
    }
  }

  void writeBytes(byte[] value) throws MalformedException {
    writeNumber(value.length);
    reserve(value.length);
    System.arraycopy(value, 0, bytes, size, value.length);
    size += value.length;
  }

  /** UTF-8 cannot hold half a surrogate pair, so such text goes by char, after a negative count. */
  void writeText(String text) throws MalformedException {
    if (isWellFormed(text)) {
      writeBytes(text.getBytes(UTF_8));
      return;
    }
    writeNumber(-text.length());
    for (int i = 0; i < text.length(); i++) {
      writeNumber(text.charAt(i));
    }
  }

  private static boolean isWellFormed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return text.codePoints().noneMatch(c -> Character.getType(c) == Character.SURROGATE);
      }
    }
    return true;
  }

  private void reserve(int more) throws MalformedException {
    if (more > bytes.length - size) {
      if (more > MAX_BYTES - size) {
        throw new MalformedException("it takes more than " + MAX_BYTES + " bytes");
      }
      bytes = Arrays.copyOf(bytes, Math.min(MAX_BYTES, Math.max(size + more, 4 * size)));
    }
  }
}
