package io.tidemark.invalidator.cdc;

import io.tidemark.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Text with columns in braces, as in {@code category:{category_id}} or {@code sales:{day:date}}.
 * Doubled braces stand for themselves.
 *
 * @param texts what comes before, between and after the columns
 */
record Template(List<String> texts, List<Column> columns) {
  private static final Pattern TOKEN =
      Pattern.compile("\\{\\{|}}|\\{([^{}:]*[^{}:\\s][^{}:]*)(?::([^{}]+))?}|[{}]");

  /** The most texts that one row may give a template, when its columns each have several. */
  private static final int MAX_TEXTS = 16;

  /** {@code type} is how the application reads it. Records without a schema need one. */
  record Column(String name, @Nullable ColumnType type) {}

  /** A row, as far as a change record shows it. */
  interface Row {
    /** Every text that the column may have. */
    List<String> textsOf(Column column) throws UnknownValueException;
  }

  static Template parse(String source) {
    if (source.endsWith("\n")) {
      throw new IllegalArgumentException(
          Text.quote(source) + " ends in a line break, as YAML's | and > leave it; use quotes");
    }
    List<String> texts = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    Matcher token = TOKEN.matcher(source);
    while (token.find()) {
      token.appendReplacement(text, "");
      if (token.group(1) != null) {
        texts.add(text.toString());
        text.setLength(0);
        columns.add(
            new Column(
                token.group(1).strip(),
                token.group(2) == null ? null : ColumnType.declared(token.group(2))));
      } else if (token.group().length() == 2) {
        text.append(token.group().charAt(0));
      } else {
        throw new IllegalArgumentException(
            Text.quote(source) + " has a brace that encloses no column; double it to mean a brace");
      }
    }
    texts.add(token.appendTail(text).toString());
    return new Template(texts, columns);
  }

  /** Every text that the row may give it. */
  List<String> fill(Row row) throws UnknownValueException {
    List<String> filled = List.of(texts.get(0));
    for (int i = 0; i < columns.size(); i++) {
      List<String> values = textsOf(row, columns.get(i));
      if (filled.size() * values.size() > MAX_TEXTS) {
        throw new UnknownValueException("too many of a template's columns can be read in two ways");
      }
      String next = texts.get(i + 1);
      filled =
          filled.stream()
              .flatMap(start -> values.stream().map(value -> start + value + next))
              .toList();
    }
    return filled;
  }

  private static List<String> textsOf(Row row, Column column) throws UnknownValueException {
    try {
      return row.textsOf(column);
    } catch (UnknownValueException e) {
      throw new UnknownValueException("column " + Text.quote(column.name) + ": " + e.getMessage());
    }
  }
}
