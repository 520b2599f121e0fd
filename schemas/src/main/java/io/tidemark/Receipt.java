package io.tidemark;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Proof that Kafka acknowledged an event, which any instance in any region can {@code await}.
 * {@link #toString} gives a short text that is safe in a header, cookie or URL, and {@link #parse}
 * reads it back.
 *
 * @param fingerprint identifies the record even where its offset has been used again, as it is in a
 *     recreated topic
 */
public record Receipt(Namespace namespace, int partition, long offset, long fingerprint) {
  /** The low bits count records, so that a table indexed by them forgets the oldest first. */
  public static final int COUNTER_BITS = 18;

  private static final int RADIX = 16;
  private static final Pattern FORMAT =
      Pattern.compile("1~(" + Namespace.PATTERN + ")~(\\d{1,9})~(-1|\\d{1,18})~([0-9a-f]{1,16})");

  /** The receipt for a Kafka record, the same from its producer and from a consumer. */
  public static Receipt of(
      Namespace namespace, int partition, long offset, long timestamp, byte[] value) {
    long hash =
        Hashing.xxh3_64()
            .hashStream()
            .putInt(partition)
            .putLong(offset)
            .putLong(timestamp)
            .putBytes(value)
            .getAsLong();
    long counter = (offset + partition * 0x9E3779B9L) & ((1 << COUNTER_BITS) - 1);
    return new Receipt(namespace, partition, offset, hash << COUNTER_BITS | counter);
  }

  /**
   * Reads what {@link #toString} wrote. White space around it is ignored.
   *
   * @throws IllegalArgumentException if {@code text} is not a receipt
   */
  public static Receipt parse(String text) {
    Matcher parts = FORMAT.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException("not a Tidemark receipt: " + Text.quote(text));
    }
    return new Receipt(
        new Namespace(parts.group(1)),
        Integer.parseInt(parts.group(2)),
        Long.parseLong(parts.group(3)),
        Long.parseUnsignedLong(parts.group(4), RADIX));
  }

  @Override
  public String toString() {
    return "1~%s~%s~%s~%s"
        .formatted(namespace, partition, offset, Long.toUnsignedString(fingerprint, RADIX));
  }
}
