package io.tidemark.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.tidemark.Invalidation;
import io.tidemark.Target;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the schema, its examples, the limits and the codec together. */
class EventSchemaTest {
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
          .getSchema(read(Path.of("event.schema.json")), InputFormat.JSON);

  @ParameterizedTest
  @MethodSource("examples")
  void anExampleIsValidAndIsWhatTheCodecWrites(Path example) {
    String json = read(example);
    DecodedEvent decoded = EventCodec.decode(json.getBytes(UTF_8));
    Invalidation.Builder same =
        Invalidation.builder().id(decoded.id()).source(decoded.source()).reason(decoded.reason());
    decoded.targets().forEach(same::target);

    assertThat(isCanonical(json)).isTrue();
    assertThat(decoded.problems()).isEmpty();
    assertThat(EventCodec.encode(same.build())).asString(UTF_8).isEqualTo(json.strip());
  }

  @Test
  void theSchemaStatesTheLimitsOfTheCode() {
    Map.of(
            "/properties/tags/maxItems", Invalidation.MAX_TARGETS,
            "/properties/keys/maxItems", Invalidation.MAX_TARGETS,
            "/properties/caches/maxItems", Invalidation.MAX_TARGETS,
            "/properties/tags/items/maxLength", Target.MAX_TAG_BYTES,
            "/properties/keys/items/properties/key/maxLength", Target.MAX_KEY_BYTES,
            "/$defs/cacheName/maxLength", Target.MAX_CACHE_NAME_BYTES,
            "/properties/id/maxLength", Invalidation.MAX_ID_BYTES,
            "/properties/source/maxLength", Invalidation.MAX_SOURCE_BYTES,
            "/properties/reason/maxLength", Invalidation.MAX_REASON_BYTES)
        .forEach(
            (pointer, limit) ->
                assertThat(SCHEMA.getSchemaNode().at(pointer).asInt())
                    .as(pointer)
                    .isEqualTo(limit));
    assertThat(SCHEMA.getSchemaNode().get("description").asText())
        .contains(
            Invalidation.MAX_TARGETS + " targets and " + Invalidation.MAX_TARGETS_BYTES + " bytes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{'id':'7'}",
        "{'tags':[],'keys':[],'caches':[]}",
        "{'everything':false}",
        "{'everything':'true'}",
        "{'tags':[null]}",
        "{'caches':['']}",
        "{'keys':['42']}",
        "{'keys':[{'cache':'products'}]}",
        "{'keys':[{'key':'42'}]}",
        "{'tags':['a'],'key':'42'}"
      })
  void whatTheCodecCallsMalformedIsInvalid(String shorthand) {
    String json = shorthand.replace('\'', '"');

    assertThat(EventCodec.decode(json.getBytes(UTF_8)).problems()).isNotEmpty();
    assertThat(isCanonical(json)).isFalse();
  }

  static boolean isCanonical(String json) {
    return SCHEMA.validate(json, InputFormat.JSON).isEmpty();
  }

  static List<Path> examples() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("examples"))) {
      return files.sorted().toList();
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
