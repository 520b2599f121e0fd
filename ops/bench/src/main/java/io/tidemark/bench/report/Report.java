package io.tidemark.bench.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Results as a table for people, and as JSON for programs. */
public final class Report {
  private static final List<String> HEADINGS =
      List.of("Measure", "Tidemark", "Baseline", "Ratio", "Target", "Verdict");

  private Report() {}

  public static String table(List<Result> results) {
    return table(HEADINGS, results.stream().map(Report::cells).toList());
  }

  /** Every contender's figure, for the results that have more than two. Empty if none has. */
  public static String contenders(List<Result> results) {
    List<List<String>> rows = new ArrayList<>();
    for (Result result : results) {
      if (result.field().size() > 2) {
        result
            .field()
            .forEach(
                (name, figure) ->
                    rows.add(
                        List.of(
                            result.name(),
                            name,
                            number(figure) + " " + result.unit(),
                            number(result.ratioTo(figure)))));
      }
    }
    return rows.isEmpty()
        ? ""
        : table(List.of("Measure", "Contender", "Figure", "Our ratio"), rows);
  }

  /** In Markdown, with the columns lined up. */
  public static String table(List<String> headings, List<List<String>> body) {
    List<List<String>> rows = new ArrayList<>(List.of(headings));
    rows.addAll(body);
    int[] widths = new int[headings.size()];
    List<String> rule = new ArrayList<>();
    for (int column = 0; column < widths.length; column++) {
      for (List<String> row : rows) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
      rule.add("-".repeat(widths[column]));
    }
    rows.add(1, rule);
    StringBuilder table = new StringBuilder();
    for (List<String> row : rows) {
      for (int column = 0; column < widths.length; column++) {
        String cell = row.get(column);
        table.append("| ").append(cell).append(" ".repeat(widths[column] - cell.length() + 1));
      }
      table.append("|\n");
    }
    return table.toString();
  }

  /** JSON has no infinity, so such a ratio is null. */
  public static String json(List<Result> results, boolean quick) {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    if (quick) {
      root.put("quick", true);
    }
    ArrayNode array = root.putArray("results");
    for (Result result : results) {
      Double ratio = Double.isFinite(result.ratio()) ? Double.valueOf(result.ratio()) : null;
      array
          .addObject()
          .put("name", result.name())
          .put("ours", result.ours())
          .put("baseline", result.baseline())
          .put("baselineName", result.baselineName())
          .put("unit", result.unit())
          .put("ratio", ratio);
    }
    return root.toPrettyString() + "\n";
  }

  /** To three significant digits, or to the unit where that is more. */
  public static String number(double value) {
    if (!Double.isFinite(value)) {
      return "-";
    }
    return value >= 1000
        ? String.format(Locale.ROOT, "%,.0f", value)
        : BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  private static List<String> cells(Result result) {
    Result.Target target = result.target();
    return List.of(
        result.name(),
        number(result.ours()) + " " + result.unit(),
        number(result.baseline()) + " (" + result.baselineName() + ")",
        number(result.ratio()),
        target == null ? "" : target.text(),
        target == null ? "" : target.met() ? "met" : "MISSED");
  }
}
