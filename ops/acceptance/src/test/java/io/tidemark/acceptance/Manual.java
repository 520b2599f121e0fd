package io.tidemark.acceptance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Examples from the docs, so that what they say works is shown to. */
public final class Manual {
  private Manual() {}

  /** The first fenced block of the page that contains {@code text}. */
  public static String block(String page, String text) {
    try {
      return Pattern.compile("(?s)```\\w*\n(.*?)```")
          .matcher(Files.readString(Path.of("../../docs", page)))
          .results()
          .map(block -> block.group(1))
          .filter(block -> block.contains(text))
          .findFirst()
          .orElseThrow();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
