package io.tidemark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Which text fits in a target, and the digest that stands for text that does not. */
final class Names {
  private Names() {}

  static void checkCache(@Nullable String name) {
    if (check("cache name", name, Target.MAX_CACHE_NAME_BYTES).isEmpty()) {
      throw new IllegalArgumentException("cache name is empty");
    }
  }

  static String check(String what, @Nullable String given, int maxBytes) {
    String text = requireNonNull(given, () -> what + " is null");
    int half = halfPairAt(text);
    if (half >= 0) {
      throw new IllegalArgumentException(
          "%s %s has half a surrogate pair at index %d".formatted(what, Text.quote(text), half));
    }
    if (isOver(text, maxBytes)) {
      throw new IllegalArgumentException(
          "%s %s is %d bytes in UTF-8; the limit is %d"
              .formatted(what, Text.quote(text), text.getBytes(UTF_8).length, maxBytes));
    }
    return text;
  }

  static boolean isOver(String text, int maxBytes) {
    return text.length() > maxBytes / 3 && text.getBytes(UTF_8).length > maxBytes;
  }

  /** UTF-8 writes every such character as '?', so different names would collide. -1 if none. */
  static int halfPairAt(String text) {
    return halfPairAt(text, 0);
  }

  private static int halfPairAt(String text, int from) {
    for (int i = from; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        return i;
      }
      i += Character.charCount(codePoint);
    }
    return -1;
  }

  /**
   * SHA-256 of the text in UTF-8, where half a surrogate pair takes three bytes as its neighbours
   * in Unicode do. This is part of the event format.
   */
  static String digest(String text) {
    MessageDigest sha256;
    try {
      sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
    int start = 0;
    for (int at = halfPairAt(text, 0); at >= 0; at = halfPairAt(text, start)) {
      char half = text.charAt(at);
      sha256.update(text.substring(start, at).getBytes(UTF_8));
      sha256.update((byte) (0xE0 | (half >> 12)));
      sha256.update((byte) (0x80 | ((half >> 6) & 0x3F)));
      sha256.update((byte) (0x80 | (half & 0x3F)));
      start = at + 1;
    }
    sha256.update(text.substring(start).getBytes(UTF_8));
    return "sha256:" + HexFormat.of().formatHex(sha256.digest());
  }
}
