package io.tidemark.protocol;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A cached value in Redis. Times are microseconds on the log's clock.
 *
 * <pre>
 * version:1  stamp:8  targetBytes:4  count:2 (length:2 target)*      read by formats.lua too
 * loadedAt:8  expiresAt:8  loadMillis:4  shape:4  present:1  value  crc32c:4
 * </pre>
 *
 * @param stamp the value reflects every write whose event was acknowledged before then
 * @param targets what invalidates it besides its own key and cache
 * @param loadMillis how long the loader took
 * @param shape identifies how the value was encoded; a reader that expects another ignores it
 * @param value null if the source has no such value
 */
public record Entry(
    long stamp,
    List<TargetId> targets,
    long loadedAt,
    long expiresAt,
    int loadMillis,
    int shape,
    @Nullable ByteBuffer value) {
  /** With {@link #MAX_TARGET_BYTES}, bounds the work of the script that stores an entry. */
  public static final int MAX_TARGETS = 1000;

  public static final int MAX_TARGET_BYTES = 64 * 1024;

  private static final byte VERSION = 1;
  private static final int FIXED_BYTES = 42;
  private static final int TARGETS_AT = 13;

  /** Whether an entry with these targets may be stored. */
  public static boolean canIndex(List<TargetId> targets) {
    return targets.size() <= MAX_TARGETS && TargetId.encodedSize(targets) <= MAX_TARGET_BYTES;
  }

  public byte[] encode() {
    int targetBytes = TargetId.encodedSize(targets);
    ByteBuffer out =
        ByteBuffer.allocate(FIXED_BYTES + targetBytes + (value == null ? 0 : value.remaining()));
    out.put(VERSION).putLong(stamp).putInt(targetBytes);
    TargetId.write(targets, out);
    out.putLong(loadedAt).putLong(expiresAt).putInt(loadMillis).putInt(shape);
    if (value == null) {
      out.put((byte) 0);
    } else {
      out.put((byte) 1).put(value.duplicate());
    }
    return out.putInt(checksum(out.array())).array();
  }

  public static Entry decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    int end = bytes.length - Integer.BYTES;
    if (bytes.length < FIXED_BYTES || in.getInt(end) != checksum(bytes)) {
      throw new FormatException("entry fails its checksum");
    }
    return read(in.limit(end));
  }

  private static Entry read(ByteBuffer in) {
    try {
      FormatException.checkVersion("entry", in.get(), VERSION);
      long stamp = in.getLong();
      in.getInt(); // Only scripts need the targets' size.
      return new Entry(
          stamp,
          TargetId.read(in),
          in.getLong(),
          in.getLong(),
          in.getInt(),
          in.getInt(),
          in.get() == 0 ? null : in.slice());
    } catch (BufferUnderflowException e) {
      throw new FormatException("entry is cut short");
    }
  }

  /** Given the start of an entry, how much of it {@link #targetsOf} needs; 0 if it is no entry. */
  public static int targetsEnd(byte[] start) {
    int size =
        start.length < TARGETS_AT || start[0] != VERSION
            ? -1
            : ByteBuffer.wrap(start).getInt(TARGETS_AT - Integer.BYTES);
    return size < 0 || size > MAX_TARGET_BYTES ? 0 : TARGETS_AT + size;
  }

  /** Given the start of an entry, how much of it {@link #withoutValue} needs. */
  public static int valueStart(byte[] start) {
    return targetsEnd(start) + FIXED_BYTES - TARGETS_AT - Integer.BYTES;
  }

  /**
   * Reads what comes before the value, which is then empty if there is one. No checksum covers it.
   */
  public static Entry withoutValue(byte[] start) {
    return read(ByteBuffer.wrap(start, 0, Math.min(start.length, valueStart(start))));
  }

  /** The targets in the start of an entry; none if they are not all there. */
  public static List<TargetId> targetsOf(byte[] start) {
    try {
      return targetsEnd(start) == 0
          ? List.of()
          : TargetId.read(ByteBuffer.wrap(start).position(TARGETS_AT));
    } catch (BufferUnderflowException e) {
      return List.of();
    }
  }

  private static int checksum(byte[] entry) {
    CRC32C crc = new CRC32C();
    crc.update(entry, 0, entry.length - Integer.BYTES);
    return (int) crc.getValue();
  }
}
