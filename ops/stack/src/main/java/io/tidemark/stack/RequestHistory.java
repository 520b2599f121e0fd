package io.tidemark.stack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HashMap;
import java.util.Map;

/** What a client has sent on one connection, as one char for each byte, in bounded space. */
final class RequestHistory {
  private static final int OPENING_BYTES = 1 << 20;

  private final StringBuilder opening = new StringBuilder();
  private final Map<String, Boolean> watched = new HashMap<>();
  private String previous = "";
  private String last = "";

  synchronized void add(byte[] chunk, int length) {
    previous = last;
    last = new String(chunk, 0, length, ISO_8859_1);
    if (opening.length() < OPENING_BYTES) {
      opening.append(last);
    }
    watched.replaceAll((bytes, seen) -> seen || lastChunkContains(bytes));
  }

  synchronized boolean lastChunkContains(String bytes) {
    String overlap = previous.substring(Math.max(0, previous.length() - bytes.length() + 1));
    return (overlap + last).contains(bytes);
  }

  /** Once asked for, {@code bytes} are looked for in every chunk, even beyond the opening. */
  synchronized boolean contains(String bytes) {
    return watched.computeIfAbsent(
        bytes, text -> opening.indexOf(text) >= 0 || lastChunkContains(text));
  }
}
