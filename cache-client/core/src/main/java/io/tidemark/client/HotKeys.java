package io.tidemark.client;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** The most requested keys, from a sample, in fixed memory (Misra and Gries, 1982). */
final class HotKeys {
  private static final int SAMPLE_ONE_IN = 64;
  private static final int CANDIDATES = 256;
  private static final int REPORTED = 10;

  private Map<Object, Long> counts = new HashMap<>();

  void offer(Object key) {
    if (ThreadLocalRandom.current().nextInt(SAMPLE_ONE_IN) == 0) {
      count(key);
    }
  }

  private synchronized void count(Object key) {
    counts.merge(key, 1L, Long::sum);
    if (counts.size() > CANDIDATES) {
      counts.replaceAll((candidate, count) -> count - 1);
      counts.values().removeIf(count -> count == 0);
    }
  }

  /** The top keys since the last call, with their estimated number of requests. */
  synchronized List<Map.Entry<Object, Long>> drain() {
    Map<Object, Long> window = counts;
    counts = new HashMap<>();
    return window.entrySet().stream()
        .filter(seen -> seen.getValue() > 1) // One sighting is chance.
        .sorted(Map.Entry.<Object, Long>comparingByValue().reversed())
        .limit(REPORTED)
        .map(seen -> Map.entry(seen.getKey(), seen.getValue() * SAMPLE_ONE_IN))
        .toList();
  }
}
