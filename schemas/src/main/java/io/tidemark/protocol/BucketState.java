package io.tidemark.protocol;

import java.nio.ByteBuffer;

/**
 * A bucket's numbers, which a reader fetches together with an entry.
 *
 * <pre>
 * version:1  born:8  mark:8  floor:8  trusted:1  pass:8  step:4      written by formats.lua
 * </pre>
 *
 * @param born entries stamped earlier are void
 * @param mark every event acknowledged before then has been purged from this bucket
 * @param floor the {@code mark} that the purge under way will set
 * @param trusted false if Redis may have evicted an index set, and a purge missed its entries
 */
public record BucketState(long born, long mark, long floor, boolean trusted) {
  private static final byte VERSION = 1;
  private static final int BYTES = 38;

  public static BucketState decode(byte[] bytes) {
    if (bytes.length != BYTES) {
      throw new FormatException("bucket state has " + bytes.length + " bytes, not " + BYTES);
    }
    ByteBuffer in = ByteBuffer.wrap(bytes);
    FormatException.checkVersion("bucket state", in.get(), VERSION);
    return new BucketState(in.getLong(), in.getLong(), in.getLong(), in.get() == 1);
  }

  /** The {@code mark} as far as a reader may rely on it. */
  public long trustedMark() {
    return trusted ? mark : 0;
  }
}
