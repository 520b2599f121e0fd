package io.tidemark.bench.scenario;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.Source;
import io.tidemark.bench.contender.Source.Row;
import io.tidemark.bench.contender.Subject;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The source that all contenders cache: numbered rows with three tags, one of them unique. */
final class Catalog implements Source {
  private static final int BATCH = 500;
  private static final int SAMPLE = 200;

  private final LongAdder loads = new LongAdder();

  @Override
  public Row read(String key) {
    loads.increment();
    int id = Integer.parseInt(key);
    return new Row(
        Row.valueOf(key), List.of("product:" + id, "category:" + id % 100, "brand:" + id % 37));
  }

  long loads() {
    return loads.sum();
  }

  static List<String> keys(int from, int count) {
    return IntStream.range(from, from + count).mapToObj(Integer::toString).toList();
  }

  /** Reads the keys in batches, which caches them. */
  static void fill(Subject subject, Reader reader, List<String> keys) {
    for (int from = 0; from < keys.size(); from += BATCH) {
      List<String> batch = keys.subList(from, Math.min(from + BATCH, keys.size()));
      Map<String, String> values = reader.getAll(batch);
      batch.forEach(key -> check(subject, key, values.get(key)));
    }
  }

  static void check(Subject subject, String key, @Nullable String value) {
    if (!Row.valueOf(key).equals(value)) {
      String fault = value == null ? "had no value for key " : "gave a wrong value for key ";
      throw new WrongResultException(subject.toString(), fault + key);
    }
  }

  /** For a sample of the keys, through a new instance, which can have them only from Redis. */
  static void checkInRedis(Subject subject, String redis, CacheSpec spec, List<String> keys) {
    try (Reader other = subject.startReader(redis, spec, new Catalog())) {
      for (int i = 0; i < keys.size(); i += 1 + keys.size() / SAMPLE) {
        check(subject, keys.get(i), other.getIfPresent(keys.get(i)));
      }
    }
  }

  static void checkGone(Subject subject, Reader reader, String key) {
    if (reader.getIfPresent(key) != null) {
      throw new WrongResultException(subject.toString(), "served " + key + " after invalidation");
    }
  }
}
