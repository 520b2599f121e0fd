package io.tidemark.bench.report;

import static io.tidemark.bench.report.Report.number;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The ratios against their targets, as bars from 1 on a logarithmic axis. */
public final class Chart {
  private static final int WIDTH = 860;
  private static final int LEFT = 240;
  private static final int RIGHT = 660;
  private static final int TOP = 64;
  private static final int ROW = 40;
  private static final String INK = "#1f2328";
  private static final String FAINT = "#59636e";

  private record Bar(Result result, double target, boolean met) {}

  private final StringBuilder svg = new StringBuilder();
  private final List<Bar> bars = new ArrayList<>();

  /** The powers of ten at which the axis starts and ends. */
  private int low = -1;

  private int high = 1;

  private Chart(List<Result> results) {
    for (Result result : results) {
      Result.Target target = result.target();
      if (target != null && target.ratio() != null) {
        bars.add(new Bar(result, target.ratio(), target.met()));
        widenTo(target.ratio());
        widenTo(result.ratio());
      }
    }
  }

  /** Draws those of the results whose target is a ratio. */
  public static String svg(List<Result> results, boolean quick) {
    return new Chart(results).draw(quick);
  }

  private void widenTo(double ratio) {
    double power = Math.log10(ratio);
    if (Double.isFinite(power)) {
      low = Math.min(low, (int) Math.floor(power));
      high = Math.max(high, (int) Math.ceil(power));
    }
  }

  private String draw(boolean quick) {
    int bottom = TOP + ROW * bars.size();
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d'"
            + " font-family='sans-serif' role='img'>",
        WIDTH, bottom + 36);
    add("<title>Tidemark's ratio to each baseline, and its target</title>");
    add("<rect width='100%%' height='100%%' fill='white'/>");
    text(
        16,
        26,
        16,
        INK,
        "start",
        "Tidemark against each baseline" + (quick ? " (quick run, not for quoting)" : ""));
    text(
        16,
        46,
        12,
        FAINT,
        "start",
        "Right of 1, Tidemark is better. The black mark is the target. The scale is logarithmic.");
    for (int power = low; power <= high; power++) {
      double ratio = Math.pow(10, power);
      add(
          "<path d='M%d %dV%d' stroke='%s'/>",
          x(ratio), TOP, bottom, power == 0 ? FAINT : "#d1d9e0");
      text(x(ratio), bottom + 18, 12, FAINT, "middle", number(ratio));
    }
    for (int row = 0; row < bars.size(); row++) {
      draw(bars.get(row), TOP + ROW * row + ROW / 2);
    }
    add("</svg>");
    return svg.toString();
  }

  private void draw(Bar bar, int y) {
    double ratio = bar.result.ratio();
    text(16, y - 2, 13, INK, "start", bar.result.name());
    text(16, y + 12, 11, FAINT, "start", "against " + bar.result.baselineName());
    add(
        "<rect x='%d' y='%d' width='%d' height='16' fill='%s'/>",
        Math.min(x(1), x(ratio)),
        y - 8,
        Math.max(1, Math.abs(x(ratio) - x(1))),
        bar.met ? "#2f7ed8" : "#e8892b");
    add("<path d='M%d %dv26' stroke='%s' stroke-width='2'/>", x(bar.target), y - 13, INK);
    text(
        RIGHT + 16,
        y + 4,
        12,
        INK,
        "start",
        "%s, target %s: %s"
            .formatted(number(ratio), number(bar.target), bar.met ? "met" : "missed"));
  }

  private int x(double ratio) {
    double power = Math.max(low, Math.min(high, Math.log10(ratio)));
    return LEFT + (int) Math.round((power - low) / (high - low) * (RIGHT - LEFT));
  }

  private void text(int x, int y, int size, String colour, String anchor, String text) {
    add(
        "<text x='%d' y='%d' font-size='%d' fill='%s' text-anchor='%s'>%s</text>",
        x, y, size, colour, anchor, text.replace("&", "&amp;").replace("<", "&lt;"));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
