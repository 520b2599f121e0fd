package io.tidemark.bench.contender;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One instance of a read service, with its own L1 and connections, in front of a source. */
public interface Reader extends AutoCloseable {
  String get(String key);

  Map<String, String> getAll(List<String> keys);

  /** What either level holds, without loading. */
  @Nullable String getIfPresent(String key);

  @Override
  void close();
}
