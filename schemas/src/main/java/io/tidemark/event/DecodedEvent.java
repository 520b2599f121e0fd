package io.tidemark.event;

import io.tidemark.Target;
import io.tidemark.protocol.ReservedTags;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one Kafka record says. Apply its targets even if it has problems: skipping a good target
 * would leave stale data. Where the record holds several events, {@code id}, {@code source} and
 * {@code reason} are the first of each. They are the producer's text, of any length.
 *
 * @param targets everything that was understood; the same bytes always give the same list
 * @param problems why the record is malformed, in a few lines that are safe to log; empty for a
 *     clean record, and never empty if {@code targets} is
 * @param ignoredField the first field of an event that means nothing here
 * @param unclear whether more is wrong than some bad targets beside good ones
 */
public record DecodedEvent(
    List<Target> targets,
    @Nullable String id,
    @Nullable String source,
    @Nullable String reason,
    List<String> problems,
    @Nullable String ignoredField,
    boolean unclear) {

  public DecodedEvent {
    targets = List.copyOf(targets);
    problems = List.copyOf(problems);
  }

  /** Whether an invalidator sent it to time its own path, so that it invalidates nothing. */
  public boolean isCanary() {
    return ReservedTags.CANARY_SOURCE.equals(source)
        && problems.isEmpty()
        && targets.stream()
            .allMatch(
                target ->
                    target instanceof Target.Tag tag && tag.name().startsWith(ReservedTags.CANARY));
  }
}
