package io.tidemark.invalidator.ledger;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Results of a search, newest first, as they are shown in JSON.
 *
 * @param next where the next page starts; null on the last
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Page(List<Entry> events, @Nullable String next) {
  /** One record. {@code payload} is a malformed one's value, read as UTF-8. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Entry(
      Instant time,
      @Nullable String id,
      @Nullable String source,
      @Nullable String reason,
      @JsonRawValue String targets,
      Position kafka,
      Map<String, Times> regions,
      @Nullable String problem,
      @Nullable String payload) {}

  /** Where Kafka had it. */
  public record Position(String cluster, String topicId, int partition, long offset) {}

  /** When a region reported each stage; null if it has not yet. */
  public record Times(@Nullable Instant applied, @Nullable Instant purged) {}
}
