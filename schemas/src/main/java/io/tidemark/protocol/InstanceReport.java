package io.tidemark.protocol;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an instance tells its region's invalidators about itself, as JSON on {@link
 * LogKeys#reports}. It is for operators, and no guarantee rests on it.
 *
 * @param id differs for every instance, whatever its name
 * @param leaving whether this is the last report of an instance that is being closed
 */
public record InstanceReport(
    String id,
    String name,
    long stalenessMillis,
    boolean blind,
    boolean leaving,
    List<HotKey> hotKeys,
    List<Audited> audits) {
  public static final Duration INTERVAL = Duration.ofSeconds(2);

  /** No list in a report is longer. */
  public static final int MAX_ITEMS = 10;

  /** Longer names, keys and tags are cut short. */
  public static final int MAX_CHARS = 256;

  public InstanceReport {
    id = shorten(id);
    name = shorten(name);
    hotKeys = first(hotKeys);
    audits = first(audits);
  }

  /** A key, and its estimated requests a second. */
  public record HotKey(String cache, String key, long rate) {
    public HotKey {
      cache = shorten(cache);
      key = shorten(key);
    }
  }

  /** A cache's audits since its instance started. */
  public record Audited(
      String cache, long consistent, long mismatched, @Nullable Mismatch lastMismatch) {
    public Audited {
      cache = shorten(cache);
    }
  }

  /** A cached value that differed from the source, and the tags that it had. */
  public record Mismatch(String key, List<String> tags) {
    public Mismatch {
      key = shorten(key);
      tags = first(tags).stream().map(InstanceReport::shorten).toList();
    }
  }

  private static <T> List<T> first(List<T> items) {
    return List.copyOf(items.subList(0, Math.min(items.size(), MAX_ITEMS)));
  }

  private static String shorten(String text) {
    return text.codePointCount(0, text.length()) <= MAX_CHARS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_CHARS));
  }
}
