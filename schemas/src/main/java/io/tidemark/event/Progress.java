package io.tidemark.event;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/**
 * How far a region has come through one Kafka cluster's topic: a JSON record on the namespace's
 * progress topic in that cluster, keyed by the region.
 *
 * @param topicId Kafka's id of the topic that the offsets belong to; empty if nothing is known
 * @param applied for each partition, the first offset that is not yet in every log of the region
 * @param purged likewise, the first whose entries have not all left Redis
 */
public record Progress(String region, String topicId, List<Long> applied, List<Long> purged) {
  /** A region that has not reported for this long is forgotten. */
  public static final Duration RETENTION = Duration.ofDays(7);

  private static final JsonFactory JSON = new JsonFactory();

  public static Progress unknown(String region) {
    return new Progress(region, "", List.of(), List.of());
  }

  /** What is true of both. */
  public Progress least(Progress other) {
    return topicId.equals(other.topicId) ? combine(other, Math::min) : unknown(region);
  }

  /**
   * What this and a later report say together. A replica that has lost sight of Redis knows less.
   */
  public Progress then(Progress later) {
    if (topicId.equals(later.topicId)) {
      return combine(later, Math::max);
    }
    return later.topicId.isEmpty() ? this : later;
  }

  public boolean hasApplied(int partition, long offset) {
    return at(applied, partition) > offset;
  }

  public boolean hasPurged(int partition, long offset) {
    return at(purged, partition) > offset;
  }

  public byte[] encode() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(bytes)) {
      json.writeStartObject();
      json.writeStringField("region", region);
      json.writeStringField("topicId", topicId);
      write(json, "applied", applied);
      write(json, "purged", purged);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /**
   * Ignores fields that it does not know.
   *
   * @throws IOException if the bytes are not a report
   */
  public static Progress decode(byte[] bytes) throws IOException {
    String region = "";
    String topicId = "";
    List<Long> applied = List.of();
    List<Long> purged = List.of();
    try (JsonParser json = JSON.createParser(bytes)) {
      json.nextToken();
      for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
        json.nextToken();
        switch (field) {
          case "region" -> region = json.getValueAsString("");
          case "topicId" -> topicId = json.getValueAsString("");
          case "applied" -> applied = read(json);
          case "purged" -> purged = read(json);
          default -> {}
        }
        json.skipChildren();
      }
    }
    if (region.isEmpty()) {
      throw new IOException("a progress report names no region");
    }
    return new Progress(region, topicId, applied, purged);
  }

  private Progress combine(Progress other, LongBinaryOperator choice) {
    return new Progress(
        region,
        topicId,
        combine(applied, other.applied, choice),
        combine(purged, other.purged, choice));
  }

  private static List<Long> combine(List<Long> one, List<Long> other, LongBinaryOperator choice) {
    return IntStream.range(0, Math.max(one.size(), other.size()))
        .mapToObj(partition -> choice.applyAsLong(at(one, partition), at(other, partition)))
        .toList();
  }

  private static long at(List<Long> offsets, int partition) {
    return partition < offsets.size() ? offsets.get(partition) : 0;
  }

  private static void write(JsonGenerator json, String field, List<Long> offsets)
      throws IOException {
    json.writeFieldName(field);
    json.writeArray(offsets.stream().mapToLong(Long::longValue).toArray(), 0, offsets.size());
  }

  private static List<Long> read(JsonParser json) throws IOException {
    List<Long> offsets = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      offsets.add(json.getLongValue());
    }
    return offsets;
  }
}
