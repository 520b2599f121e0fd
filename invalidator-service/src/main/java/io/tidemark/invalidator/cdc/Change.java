package io.tidemark.invalidator.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.tidemark.Text;
import io.tidemark.invalidator.cdc.Template.Column;
import io.tidemark.invalidator.cdc.Template.Row;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One Debezium record, and what can be known from it about the rows before and after. */
final class Change {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String PLACEHOLDER = "__debezium_unavailable_value";

  /** What stands for a large value that was left out, in a column of text and in one of bytes. */
  private static final Set<String> UNAVAILABLE =
      Set.of(PLACEHOLDER, Base64.getEncoder().encodeToString(PLACEHOLDER.getBytes(UTF_8)));

  /** What Debezium writes for a NOT NULL column that PostgreSQL did not send: the type's zero. */
  private static final Set<String> ZEROS =
      Set.of(
          "",
          "null",
          "0",
          "0.0",
          "false",
          "AA==",
          "{}",
          "00000000-0000-0000-0000-000000000000",
          "1970-01-01T00:00:00Z",
          "1970-01-01T00:00:00.000000Z");

  private final JsonNode key;
  private final JsonNode payload;
  private final JsonNode schema;
  private final boolean fullRows;

  /** {@code fullRows} is the operator's word that the table has {@code REPLICA IDENTITY FULL}. */
  Change(byte @Nullable [] key, byte[] value, boolean fullRows) {
    JsonNode record = parse(value);
    this.key = unwrap(parse(key));
    this.payload = unwrap(record);
    this.schema = isEnvelope(record) ? record.path("schema") : MissingNode.getInstance();
    this.fullRows = fullRows;
  }

  /** In words, as the event's reason. */
  String operation() {
    return switch (payload.path("op").asText()) {
      case "c" -> "insert";
      case "u" -> "update";
      case "d" -> "delete";
      case "r" -> "snapshot";
      case "t" -> "truncate";
      default -> "unknown";
    };
  }

  /** The rows whose targets are to be invalidated. One that is not known throws when it is read. */
  List<Row> rows() {
    Row before = this::old;
    Row after = column -> read("after", column);
    return switch (operation()) {
      case "insert" -> List.of(after);
      case "update" -> List.of(before, after);
      case "delete" -> List.of(before);
      case "snapshot" ->
          isInsideSnapshot()
              ? List.of(after)
              : List.of(unknown("a snapshot does not show what changed before it"));
      case "truncate" -> List.of(unknown("the table was truncated"));
      default ->
          List.of(
              unknown("the record is not a Debezium change in JSON, with op, before and after"));
    };
  }

  /**
   * A snapshot's first and last rows stand for all that it missed. An incremental one missed
   * nothing.
   */
  private boolean isInsideSnapshot() {
    return List.of("true", "incremental")
        .contains(payload.path("source").path("snapshot").asText());
  }

  private List<String> old(Column column) throws UnknownValueException {
    JsonNode before = payload.path("before");
    if (key.has(column.name()) && !before.isObject()) {
      // A change of key comes as a delete and an insert, so an update's old key is its new one.
      return read("after", column);
    }
    if (!before.isObject()) {
      throw new UnknownValueException(
          "the record has no old row; set REPLICA IDENTITY FULL on the table");
    }
    if (mayBeFiller(before, column.name())) {
      throw new UnknownValueException(
          "the old row may have only its key; set REPLICA IDENTITY FULL on the table, and fullRows in this mapping");
    }
    return read("before", column);
  }

  /**
   * PostgreSQL sends only the old row's key unless told otherwise, and Debezium makes up the rest.
   */
  private boolean mayBeFiller(JsonNode before, String column) {
    if (!connector().equals("postgresql")) {
      return false;
    }
    if (key.has(column)) {
      return isZeroOrDefault(before, column); // Its replica identity may be another index.
    }
    if (fullRows) {
      return before
          .propertyStream()
          .allMatch(field -> key.has(field.getKey()) || isZeroOrDefault(before, field.getKey()));
    }
    return schema.isMissingNode() || isZeroOrDefault(before, column);
  }

  private boolean isZeroOrDefault(JsonNode before, String column) {
    JsonNode value = before.path(column);
    JsonNode scalar = value.has("value") ? value.path("value") : value;
    return ZEROS.contains(scalar.asText()) || value.equals(field("before", column).path("default"));
  }

  private List<String> read(String image, Column column) throws UnknownValueException {
    JsonNode value = payload.path(image).path(column.name());
    if (value.isMissingNode()) {
      throw new UnknownValueException("the record's " + Text.quote(image) + " does not have it");
    }
    if (UNAVAILABLE.contains(value.asText())) {
      throw new UnknownValueException(
          "PostgreSQL left out its large value; set REPLICA IDENTITY FULL on the table");
    }
    boolean fromMySql = List.of("mysql", "mariadb").contains(connector());
    return new Cell(value, field(image, column.name()), fromMySql).texts(column.type());
  }

  private String connector() {
    return payload.path("source").path("connector").asText("postgresql");
  }

  private JsonNode field(String image, String column) {
    return member(member(schema, image), column);
  }

  private static JsonNode member(JsonNode struct, String name) {
    return struct
        .path("fields")
        .valueStream()
        .filter(field -> field.path("field").asText().equals(name))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private static Row unknown(String why) {
    return column -> {
      throw new UnknownValueException(why);
    };
  }

  private static boolean isEnvelope(JsonNode record) {
    return record.size() == 2 && record.has("schema") && record.has("payload");
  }

  private static JsonNode unwrap(JsonNode record) {
    return isEnvelope(record) ? record.path("payload") : record;
  }

  private static JsonNode parse(byte @Nullable [] json) {
    try {
      return json == null ? MissingNode.getInstance() : JSON.readTree(json);
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }
}
