package io.tidemark.client.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Reads what {@link Output} wrote. No count in it can claim more memory than its bytes justify. */
final class Input {
  private final byte[] bytes;
  private final int end;
  private int position;
  private int unclaimed;

  Input(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.position = start;
    this.end = end;
    this.unclaimed = end - start;
  }

  boolean isAtEnd() {
    return position == end;
  }

  int readByte() throws MalformedException {
    return bytes[skip(1)] & 0xFF;
  }

  boolean readBoolean() throws MalformedException {
    return readByte() != 0;
  }

  long readNumber() throws MalformedException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return (value >>> 1) ^ -(value & 1);
      }
    }
    throw new MalformedException("a number is too long");
  }

  int readInt() throws MalformedException {
    return Math.toIntExact(readNumber());
  }

  long readFixed() throws MalformedException {
    int start = skip(Long.BYTES);
    long value = 0;
    for (int i = 0; i < Long.BYTES; i++) {
      value = value << 8 | (bytes[start + i] & 0xFF);
    }
    return value;
  }

  /** Each element takes a byte of its own, so nested counts cannot all claim the same bytes. */
  int readCount() throws MalformedException {
    int count = readInt();
    if (count < 0 || count > unclaimed) {
      throw new MalformedException("a count exceeds the bytes that are left");
    }
    unclaimed -= count;
    return count;
  }

  byte[] readBytes() throws MalformedException {
    int start = skip(readInt());
    return Arrays.copyOfRange(bytes, start, position);
  }

  String readText() throws MalformedException {
    int length = readInt();
    if (length >= 0) {
      return new String(bytes, skip(length), length, UTF_8);
    }
    StringBuilder text = new StringBuilder();
    for (int i = length; i < 0; i++) {
      text.append((char) readNumber());
    }
    return text.toString();
  }

  private int skip(int length) throws MalformedException {
    if (length < 0 || length > end - position) {
      throw new MalformedException("the bytes end too soon");
    }
    position += length;
    return position - length;
  }
}
