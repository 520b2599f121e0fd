package io.tidemark.bench.scenario;

import io.tidemark.bench.contender.Subject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * How much a run measures.
 *
 * @param quick for tuning: less work, in fewer and shorter rounds
 * @param everyPeer false to leave out all but the baseline that is expected to be best
 */
public record Effort(boolean quick, boolean everyPeer) {
  public static final Effort FULL = new Effort(false, true);

  public int pick(int inFull, int inQuick) {
    return quick ? inQuick : inFull;
  }

  Duration millis(int inFull, int inQuick) {
    return Duration.ofMillis(pick(inFull, inQuick));
  }

  /** Tidemark, the expected baseline, and perhaps the others. */
  List<Subject> field(Subject baseline, Subject... others) {
    List<Subject> field = new ArrayList<>(List.of(Subject.TIDEMARK, baseline));
    if (everyPeer) {
      field.addAll(List.of(others));
    }
    return field;
  }
}
