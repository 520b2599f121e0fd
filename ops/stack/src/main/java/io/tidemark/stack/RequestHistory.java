package io.tidemark.stack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HashSet;
import java.util.Set;

/** What a client has sent on one connection, as one char for each byte, in bounded space. */
final class RequestHistory {
  private static final int OPENING_BYTES = 1 << 20;

  private final StringBuilder opening = new StringBuilder();
  private final Set<String> seen = new HashSet<>();
  private String previous = "";
  private String last = "";

  synchronized void add(byte[] chunk, int length) {
    previous = last;
    last = new String(chunk, 0, length, ISO_8859_1);
    if (opening.length() < OPENING_BYTES) {
      opening.append(last);
    }
  }

  synchronized boolean lastChunkContains(String bytes) {
    String overlap = previous.substring(Math.max(0, previous.length() - bytes.length() + 1));
    return (overlap + last).contains(bytes);
  }

  /** Remembers a match in the last chunk, even beyond the opening that is kept. */
  synchronized void watchFor(String bytes) {
    if (lastChunkContains(bytes)) {
      seen.add(bytes);
    }
  }

  synchronized boolean contains(String bytes) {
    return seen.contains(bytes) || opening.indexOf(bytes) >= 0;
  }
}
