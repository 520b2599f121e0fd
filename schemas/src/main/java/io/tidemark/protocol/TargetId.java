package io.tidemark.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import io.tidemark.Target;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A target as frames, entries and key names spell it: {@code t:category:7}, {@code c:products} or
 * {@code k:8:products:42}, and {@code n:} for the whole namespace. A key states the length of its
 * cache's name, so that no two targets are spelled alike, whatever text they hold.
 */
public final class TargetId {
  /**
   * A frame that names it has {@code opened} at its own {@code seq}, which is what readers obey.
   */
  public static final TargetId EVERYTHING = of(new Target.Everything());

  private final byte[] bytes;
  private final long hash;

  private TargetId(byte[] bytes) {
    this.bytes = bytes;
    this.hash = Hashing.xxh3_64().hashBytesToLong(bytes);
  }

  public static TargetId of(Target target) {
    String text;
    if (target instanceof Target.Key key) {
      text = "k:" + key.cache().length() + ':' + key.cache() + ':' + key.key();
    } else if (target instanceof Target.Cache cache) {
      text = "c:" + cache.name();
    } else if (target instanceof Target.Tag tag) {
      text = "t:" + tag.name();
    } else {
      text = "n:";
    }
    return new TargetId(text.getBytes(UTF_8));
  }

  /** Takes ownership of what {@link #bytes} gave. */
  public static TargetId wrap(byte[] bytes) {
    return new TargetId(bytes);
  }

  /**
   * The target that this spells.
   *
   * @throws IllegalArgumentException if it spells none
   */
  public Target target() {
    if (equals(EVERYTHING)) {
      return new Target.Everything();
    }
    String text = toString();
    try {
      if (isKey()) {
        int cacheStart = text.indexOf(':', 2) + 1;
        int cacheEnd = cacheStart + Integer.parseInt(text.substring(2, cacheStart - 1));
        return new Target.Key(text.substring(cacheStart, cacheEnd), text.substring(cacheEnd + 1));
      }
      return isCache() ? new Target.Cache(text.substring(2)) : new Target.Tag(text.substring(2));
    } catch (IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("not a target", e);
    }
  }

  /** Whether its bytes begin with those of {@code start}. */
  public boolean startsWith(TargetId start) {
    int length = start.bytes.length;
    return bytes.length >= length && Arrays.equals(bytes, 0, length, start.bytes, 0, length);
  }

  public boolean isKey() {
    return bytes.length > 0 && bytes[0] == 'k';
  }

  public boolean isCache() {
    return bytes.length > 0 && bytes[0] == 'c';
  }

  /** Shared, not copied: callers must not change it. */
  public byte[] bytes() {
    return bytes;
  }

  /** XXH3-64 of the bytes. It chooses a key's bucket, so it is part of the format. */
  public long hash() {
    return hash;
  }

  /** The room that this takes in a frame or an entry. */
  public int encodedSize() {
    return Short.BYTES + bytes.length;
  }

  static int encodedSize(Collection<TargetId> targets) {
    int size = Short.BYTES;
    for (TargetId target : targets) {
      size += target.encodedSize();
    }
    return size;
  }

  static void write(Collection<TargetId> targets, ByteBuffer out) {
    out.putShort((short) targets.size());
    for (TargetId target : targets) {
      out.putShort((short) target.bytes.length).put(target.bytes);
    }
  }

  static List<TargetId> read(ByteBuffer in) {
    int count = Short.toUnsignedInt(in.getShort());
    List<TargetId> targets = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      byte[] bytes = new byte[Short.toUnsignedInt(in.getShort())];
      in.get(bytes);
      targets.add(new TargetId(bytes));
    }
    return targets;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TargetId id && hash == id.hash && Arrays.equals(bytes, id.bytes);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(hash);
  }

  @Override
  public String toString() {
    return new String(bytes, UTF_8);
  }
}
