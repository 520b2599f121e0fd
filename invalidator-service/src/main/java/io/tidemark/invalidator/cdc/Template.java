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

  /** {@code type} is needed only for records that come without their schema. */
  record Column(String name, @Nullable ColumnType type) {}

  /** A row, as far as a change record shows it. */
  interface Row {
    String textOf(Column column) throws UnknownValueException;
  }

  static Template parse(String source) {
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

  String fill(Row row) throws UnknownValueException {
    StringBuilder filled = new StringBuilder(texts.get(0));
    for (int i = 0; i < columns.size(); i++) {
      try {
        filled.append(row.textOf(columns.get(i))).append(texts.get(i + 1));
      } catch (UnknownValueException e) {
        throw new UnknownValueException(
            "column " + Text.quote(columns.get(i).name) + ": " + e.getMessage());
      }
    }
    return filled.toString();
  }
}
