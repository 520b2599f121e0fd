package io.tidemark;

import com.fasterxml.jackson.core.io.JsonStringEncoder;

/** Users' text on its way into a message or a log line. */
public final class Text {
  private static final int SHOWN = 120;

  private Text() {}

  /** Quotes, escapes and shortens {@code text}, so that it cannot forge or flood a log line. */
  public static String quote(String text) {
    String shown = text.length() > SHOWN ? text.substring(0, SHOWN) + "..." : text;
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(shown)) + '"';
  }
}
