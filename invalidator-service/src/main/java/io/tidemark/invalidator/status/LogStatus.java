package io.tidemark.invalidator.status;

import io.tidemark.invalidator.purge.Controls;
import io.tidemark.invalidator.purge.Memory;
import io.tidemark.protocol.InstanceReport.Audited;
import io.tidemark.protocol.InstanceReport.HotKey;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One namespace in one Redis. While Redis does not answer, ages go on rising and the rest is as it
 * was last seen.
 *
 * @param problem why it is behind, or could not be looked at
 * @param vouchedAgeMillis every event older than this is in the log
 * @param lagEvents how many records Kafka has that the log has not
 * @param propagationMillis the newest canary's time, by Kafka cluster
 */
public record LogStatus(
    String name,
    @Nullable String problem,
    long vouchedAgeMillis,
    long lagEvents,
    Map<String, Double> propagationMillis,
    Purge purge,
    @Nullable Memory memory,
    Instances instances,
    List<HotKey> hotKeys,
    List<Audited> audits) {

  /** A third of the clients' default {@code maxStaleness}: a warning before they go blind. */
  public static final Duration MAX_AGE = Duration.ofSeconds(5);

  /**
   * The purge's progress.
   *
   * @param behindMillis the entries of every event older than this have left Redis
   * @param draining entries left in the tags that are being purged now
   */
  public record Purge(long behindMillis, long draining, Controls.@Nullable Pause paused) {}

  /** How many instances are in each state, and the worst of them. */
  public record Instances(Map<String, Long> counts, List<Instance> worst) {}

  /** An instance, as it last reported. */
  public record Instance(String name, String state, long stalenessMillis) {}

  boolean keepsUp() {
    return problem == null && vouchedAgeMillis <= MAX_AGE.toMillis();
  }
}
