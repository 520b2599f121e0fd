package io.tidemark.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The log's head record, a Redis hash, at one moment.
 *
 * @param time the log's time at that moment
 * @param seq the newest frame
 * @param purged the oldest {@code mark} of any bucket, when last recorded
 * @param trusted whether readers could rely on every bucket's {@code mark} then
 * @param voided the newest time at which entries were voided wholesale, and left to the sweep
 * @param swept what {@code purged} was when the last complete sweep began
 * @param caches each cache's newest whole-cache invalidation, if the reader asked for them
 */
public record Head(
    long time,
    long seq,
    long vouched,
    long opened,
    long sourceLag,
    int buckets,
    long purged,
    boolean trusted,
    long voided,
    long swept,
    Map<TargetId, Long> caches) {

  /** Reads the hash's fields and values, in turn. A cache's field is its {@link TargetId}. */
  public static Head decode(long clock, List<byte[]> hash) {
    Map<String, byte[]> fields = new HashMap<>();
    Map<TargetId, Long> caches = new HashMap<>();
    for (int i = 0; i < hash.size(); i += 2) {
      byte[] field = hash.get(i);
      if (field.length > 1 && field[1] == ':') {
        caches.put(TargetId.wrap(field), number(hash.get(i + 1)));
      } else {
        fields.put(new String(field, US_ASCII), hash.get(i + 1));
      }
    }
    long seq = number(required(fields, "seq"));
    return new Head(
        Math.max(clock, seq),
        seq,
        number(required(fields, "vouched")),
        number(required(fields, "opened")),
        number(required(fields, "sourceLag")),
        (int) number(required(fields, "buckets")),
        number(required(fields, "purged")),
        number(required(fields, "trusted")) == 1,
        number(required(fields, "voided")),
        number(required(fields, "swept")),
        caches);
  }

  /** Every event acknowledged before this time has had its last key removed from Redis. */
  public long cleared() {
    return trusted && voided <= swept ? purged : Math.min(purged, swept);
  }

  private static byte[] required(Map<String, byte[]> fields, String name) {
    byte[] value = fields.get(name);
    if (value == null) {
      throw new FormatException("the log's head has no field " + name);
    }
    return value;
  }

  private static long number(byte[] digits) {
    return Long.parseLong(new String(digits, US_ASCII));
  }
}
