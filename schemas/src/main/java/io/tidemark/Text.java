package io.tidemark;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Users' text on its way into a message or a log line. */
public final class Text {
  private static final int SHOWN = 120;

  /** What JSON leaves alone, though it can break a line, turn it round or not print at all. */
  private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

  private Text() {}

  /** Quotes, escapes and shortens {@code text}, so that it cannot forge or flood a log line. */
  public static String quote(String text) {
    return quote(text, SHOWN);
  }

  public static String quote(String text, int maxLength) {
    String shown = text.length() > maxLength ? text.substring(0, maxLength) + "..." : text;
    String json = new String(JsonStringEncoder.getInstance().quoteAsString(shown));
    return '"' + UNSEEN.matcher(json).replaceAll(Text::escape) + '"';
  }

  private static String escape(MatchResult unseen) {
    return unseen.group().chars().mapToObj("\\\\u%04X"::formatted).collect(joining());
  }
}
