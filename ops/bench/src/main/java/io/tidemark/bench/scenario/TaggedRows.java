package io.tidemark.bench.scenario;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.Contender;
import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.Source.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A source whose rows change a tag at a time, and one instance that caches them. */
final class TaggedRows {
  static final String CACHE = "products";

  private static final int BATCH = 1_000;
  private static final int SAMPLE = 500;

  /** A tag with {@code size} rows, whose keys are {@code name/0} and so on. */
  record Tag(String name, int size) {
    String key(int index) {
      return name + "/" + index;
    }
  }

  private final Contender contender;
  private final Reader reader;
  private final Map<String, Integer> versions = new HashMap<>();

  TaggedRows(Contender contender, int localEntries) {
    this.contender = contender;
    this.reader = contender.startReader(CacheSpec.lasting(CACHE, localEntries), this::row);
  }

  /** Reads every row of the tag, which caches it, and checks that each is the current one. */
  void readAll(Tag tag) {
    int batches = (tag.size + BATCH - 1) / BATCH;
    IntStream.range(0, batches).parallel().forEach(batch -> readBatch(tag, batch * BATCH));
  }

  /**
   * Changes the tag's rows and invalidates it. Keys from all over the tag must be served before,
   * and not after.
   */
  Invalidation change(Tag tag) throws InterruptedException {
    List<String> sample =
        IntStream.iterate(0, i -> i < tag.size, i -> i + Math.max(1, tag.size / SAMPLE))
            .mapToObj(tag::key)
            .toList();
    sample.forEach(key -> checkCurrent(key, reader.getIfPresent(key)));
    versions.merge(tag.name, 1, Integer::sum);
    long started = System.nanoTime();
    contender.invalidateTag(tag.name);
    long unreadable = System.nanoTime();
    for (String key : sample) {
      if (reader.getIfPresent(key) != null) {
        throw new WrongResultException(contender.name(), "served " + key + " after invalidation");
      }
    }
    return new Invalidation(started, Time.millis(unreadable - started));
  }

  record Invalidation(long startedAt, double millisUntilUnreadable) {}

  private void readBatch(Tag tag, int from) {
    List<String> keys =
        IntStream.range(from, Math.min(from + BATCH, tag.size)).mapToObj(tag::key).toList();
    Map<String, String> values = reader.getAll(keys);
    keys.forEach(key -> checkCurrent(key, values.get(key)));
  }

  private void checkCurrent(String key, @Nullable String value) {
    if (!row(key).value().equals(value)) {
      String fault = value == null ? "had no value for " : "served a stale value for ";
      throw new WrongResultException(contender.name(), fault + key);
    }
  }

  private Row row(String key) {
    String tag = key.substring(0, key.indexOf('/'));
    return new Row(Row.valueOf(key + " version " + versions.getOrDefault(tag, 0)), List.of(tag));
  }
}
