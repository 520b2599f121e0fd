package io.tidemark.invalidator.progress;

import io.tidemark.event.Progress;
import io.tidemark.invalidator.log.Reached;
import io.tidemark.invalidator.source.Checkpoint;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One log's progress through one topic. It never waits for Redis, so a dead one is only late. */
public final class LogProgress {
  private static final int MAX_UNPURGED = 256;

  private final Supplier<@Nullable Reached> reached;
  private final LongSupplier cleared;

  /** The purge counts in times, and these turn a time back into offsets. */
  private final Deque<Reached> unpurged = new ArrayDeque<>();

  private @Nullable Checkpoint applied;
  private List<Long> purged = List.of();

  public LogProgress(Supplier<@Nullable Reached> reached, LongSupplier cleared) {
    this.reached = reached;
    this.cleared = cleared;
  }

  synchronized Progress now(String region) {
    Reached latest = reached.get();
    if (latest == null) {
      return Progress.unknown(region);
    }
    if (applied != null && !applied.topicId().equals(latest.checkpoint().topicId())) {
      unpurged.clear();
      purged = List.of();
    }
    if (!latest.checkpoint().equals(applied)) {
      applied = latest.checkpoint();
      if (unpurged.size() == MAX_UNPURGED) {
        unpurged.removeLast();
      }
      unpurged.add(latest);
    }
    while (!unpurged.isEmpty() && unpurged.element().seq() <= cleared.getAsLong()) {
      purged = unpurged.remove().checkpoint().offsets();
    }
    return new Progress(
        region, latest.checkpoint().topicId().toString(), latest.checkpoint().offsets(), purged);
  }
}
