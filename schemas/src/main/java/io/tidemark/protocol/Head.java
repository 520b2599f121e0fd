package io.tidemark.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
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
 * @param newestCacheWide the newest time at which a whole cache, or everything, was invalidated
 * @param checkpoint how far the log has come in Kafka; only the invalidator reads it
 * @param caches each cache's newest whole-cache invalidation, if the reader asked for them
 */
public record Head(
    long time,
    long seq,
    long vouched,
    long opened,
    int buckets,
    long purged,
    boolean trusted,
    long newestCacheWide,
    ByteBuffer checkpoint,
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
        (int) number(required(fields, "buckets")),
        number(required(fields, "purged")),
        number(required(fields, "trusted")) == 1,
        number(required(fields, "cacheWide")),
        ByteBuffer.wrap(required(fields, "checkpoint")),
        caches);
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
