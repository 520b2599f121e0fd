package io.tidemark.bench.contender;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The bulk read of a cache that has bulk reads and writes, but no bulk loader. */
final class Bulk {
  private Bulk() {}

  /** Adds to {@code found} whatever it lacks, which is loaded and handed to {@code store}. */
  static Map<String, String> complete(
      List<String> keys,
      Map<String, String> found,
      Source source,
      Consumer<Map<String, String>> store) {
    if (found.size() == keys.size()) {
      return found;
    }
    Map<String, String> loaded = new HashMap<>();
    for (String key : keys) {
      if (!found.containsKey(key)) {
        loaded.put(key, source.read(key).value());
      }
    }
    store.accept(loaded);
    Map<String, String> all = new HashMap<>(found);
    all.putAll(loaded);
    return all;
  }
}
