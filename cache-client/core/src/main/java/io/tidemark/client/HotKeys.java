package io.tidemark.client;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The most requested keys. Sampled requests overwrite random slots, so a key's share of the slots
 * is its share of the requests. Every hit comes through here: it takes no lock and allocates
 * nothing.
 */
final class HotKeys<K> {
  private static final int SAMPLE_ONE_IN = 64;
  private static final int SLOTS = 4096;
  private static final int REPORTED = 10;

  private final AtomicReferenceArray<@Nullable K> slots = new AtomicReferenceArray<>(SLOTS);
  private final LongAdder sampled = new LongAdder();

  void offer(K key) {
    int slot = ThreadLocalRandom.current().nextInt(SAMPLE_ONE_IN * SLOTS);
    if (slot < SLOTS) {
      slots.setRelease(slot, key);
      sampled.increment();
    }
  }

  /** The top keys since the last call, with their estimated number of requests. */
  List<Map.Entry<K, Long>> drain() {
    long requests = sampled.sumThenReset() * SAMPLE_ONE_IN;
    Map<K, Long> counts = new HashMap<>();
    for (int slot = 0; requests > 0 && slot < SLOTS; slot++) {
      K key = slots.getAndSet(slot, null);
      if (key != null) {
        counts.merge(key, 1L, Long::sum);
      }
    }
    long filled = counts.values().stream().mapToLong(Long::longValue).sum();
    return counts.entrySet().stream()
        .filter(seen -> seen.getValue() > 2) // One or two sightings are chance.
        .sorted(Map.Entry.<K, Long>comparingByValue().reversed())
        .limit(REPORTED)
        .map(seen -> Map.entry(seen.getKey(), requests * seen.getValue() / filled))
        .toList();
  }
}
