package io.tidemark.publisher;

import io.tidemark.Receipt;
import java.util.Set;

/**
 * Where an event had got to when the wait for it ended. Kafka has it, so a late region will still
 * apply it.
 *
 * @param reached the regions that had done what was waited for
 * @param late the others, including any that was named and has never reported
 */
public record Delivery(Receipt receipt, Set<String> reached, Set<String> late) {
  /** False too if no region has ever reported. */
  public boolean isComplete() {
    return late.isEmpty() && !reached.isEmpty();
  }
}
