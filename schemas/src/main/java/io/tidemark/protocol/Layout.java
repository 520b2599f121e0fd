package io.tidemark.protocol;

import io.tidemark.Namespace;
import java.util.List;

/** A namespace's buckets, and which of them holds a key. */
public final class Layout {
  public static final int MAX_BUCKETS = 1024;

  private static final int SLOTS = 16384;

  private final List<Bucket> buckets;

  /**
   * Bucket {@code i} takes as its hash tag the first base-36 numeral whose slot lies in the {@code
   * i}th equal share of Redis Cluster's slots. Primaries hold ranges of slots, so they get even
   * shares of the buckets; consecutive numbers as tags would cluster.
   */
  public Layout(Namespace namespace, int count) {
    if (count < 1 || count > MAX_BUCKETS) {
      throw new IllegalArgumentException("bucket count must be 1 to " + MAX_BUCKETS + ": " + count);
    }
    Bucket[] found = new Bucket[count];
    for (int numeral = 0, missing = count; missing > 0; numeral++) {
      String tag = Integer.toString(numeral, 36);
      int share = slot(tag) * count / SLOTS;
      if (found[share] == null) {
        found[share] = new Bucket(namespace, count, tag);
        missing--;
      }
    }
    this.buckets = List.of(found);
  }

  public List<Bucket> buckets() {
    return buckets;
  }

  public Bucket bucketOf(TargetId key) {
    return buckets.get(Math.floorMod(key.hash(), buckets.size()));
  }

  /** CRC-16/XMODEM, as the Redis Cluster specification gives it. */
  private static int slot(String tag) {
    int crc = 0;
    for (int i = 0; i < tag.length(); i++) {
      crc ^= tag.charAt(i) << 8;
      for (int bit = 0; bit < 8; bit++) {
        crc = (crc & 0x8000) == 0 ? crc << 1 : (crc << 1) ^ 0x1021;
      }
    }
    return crc & (SLOTS - 1);
  }
}
