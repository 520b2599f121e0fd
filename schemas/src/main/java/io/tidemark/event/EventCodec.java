package io.tidemark.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.tidemark.Invalidation;
import io.tidemark.Target;
import io.tidemark.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes events in the one form that the JSON Schema describes, and reads every form whose meaning
 * is plain.
 */
public final class EventCodec {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
          .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          // Python writes NaN. In a field that is ignored, it must not hide the targets after it.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          // Nor must a tab that a script pasted into a tag, or a tag of very many digits.
          .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNumberLength(Integer.MAX_VALUE).build())
          .build();

  private EventCodec() {}

  /** The value of the Kafka record for {@code event}: compact JSON in UTF-8. */
  public static byte[] encode(Invalidation event) {
    return encode(event.targets(), event.id(), event.source(), event.reason());
  }

  /** Targets alone in the same form, however many or few. */
  public static byte[] encode(List<Target> targets) {
    return encode(targets, null, null, null);
  }

  static byte[] encode(
      List<Target> targets, @Nullable String id, @Nullable String source, @Nullable String reason) {
    var bytes = new ByteArrayOutputStream(128);
    try (JsonGenerator json = JSON.createGenerator(bytes)) {
      json.writeStartObject();
      writeTargets(json, "tags", Target.Tag.class, targets);
      writeTargets(json, "keys", Target.Key.class, targets);
      writeTargets(json, "caches", Target.Cache.class, targets);
      if (targets.stream().anyMatch(Target.Everything.class::isInstance)) {
        json.writeBooleanField("everything", true);
      }
      writeField(json, "id", id);
      writeField(json, "source", source);
      writeField(json, "reason", reason);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Reads a Kafka record's value, of any size and with any content. Never throws. */
  public static DecodedEvent decode(byte @Nullable [] value) {
    var findings = new Findings();
    if (value == null) {
      findings.problem("the record has no value");
      return findings.toEvent();
    }
    if (!read(value, findings)) {
      // The parser stops at a name that is not UTF-8, and there may be good ones after it.
      byte[] repaired = new String(value, UTF_8).getBytes(UTF_8);
      if (!Arrays.equals(repaired, value)) {
        var again = new Findings();
        read(repaired, again);
        findings.addReadable(again);
      }
    }
    return findings.toEvent();
  }

  /** Returns whether it got to the end. */
  private static boolean read(byte[] value, Findings findings) {
    try (JsonParser json = JSON.createParser(value)) {
      new EventReader(json, findings).readRecord();
      return true;
    } catch (IOException | RuntimeException e) {
      findings.problem(unreadable(e));
      return false;
    }
  }

  private static String unreadable(Exception failure) {
    if (failure instanceof JsonProcessingException syntax && syntax.getLocation() != null) {
      return "not JSON from line %s, column %s: %s"
          .formatted(
              syntax.getLocation().getLineNr(),
              syntax.getLocation().getColumnNr(),
              Text.quote(syntax.getOriginalMessage()));
    }
    return "not readable as JSON: " + Text.quote(String.valueOf(failure.getMessage()));
  }

  private static void writeTargets(
      JsonGenerator json, String field, Class<? extends Target> kind, List<Target> targets)
      throws IOException {
    boolean any = false;
    for (Target target : targets) {
      if (kind.isInstance(target)) {
        if (!any) {
          json.writeArrayFieldStart(field);
          any = true;
        }
        writeTarget(json, target);
      }
    }
    if (any) {
      json.writeEndArray();
    }
  }

  private static void writeTarget(JsonGenerator json, Target target) throws IOException {
    if (target instanceof Target.Tag tag) {
      writeText(json, tag.name());
    } else if (target instanceof Target.Cache cache) {
      writeText(json, cache.name());
    } else if (target instanceof Target.Key key) {
      json.writeStartObject();
      writeField(json, "cache", key.cache());
      writeField(json, "key", key.key());
      json.writeEndObject();
    }
  }

  private static void writeField(JsonGenerator json, String field, @Nullable String text)
      throws IOException {
    if (text != null) {
      json.writeFieldName(field);
      writeText(json, text);
    }
  }

  // writeString would spend 12 bytes on an emoji, where Invalidation's size limit counts 4.
  private static void writeText(JsonGenerator json, String text) throws IOException {
    byte[] utf8 = text.getBytes(UTF_8);
    json.writeUTF8String(utf8, 0, utf8.length);
  }
}
