package io.tidemark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What an invalidation names: a tag, one key of a cache, or a whole cache. Names are exact,
 * case-sensitive text.
 */
public sealed interface Target {
  int MAX_TAG_BYTES = 1024;
  int MAX_KEY_BYTES = 8192;
  int MAX_CACHE_NAME_BYTES = 256;

  /** Every entry, in any cache, whose loader named this tag. */
  record Tag(String name) implements Target {
    public Tag {
      checkName("tag", name, MAX_TAG_BYTES);
    }
  }

  /** One entry, and every entry built from it. {@code key} is its {@link KeyCodec} text. */
  record Key(String cache, String key) implements Target {
    public Key {
      checkName("cache name", cache, MAX_CACHE_NAME_BYTES);
      checkText("key", key, MAX_KEY_BYTES);
    }
  }

  /** Every entry of a cache, and every entry built from one. */
  record Cache(String name) implements Target {
    public Cache {
      checkName("cache name", name, MAX_CACHE_NAME_BYTES);
    }
  }

  private static void checkName(String what, @Nullable String name, int maxBytes) {
    if (checkText(what, name, maxBytes).isEmpty()) {
      throw new IllegalArgumentException(what + " is empty");
    }
  }

  private static String checkText(String what, @Nullable String given, int maxBytes) {
    String text = requireNonNull(given, () -> what + " is null");
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      // UTF-8 would write every such character as '?', and different names would collide.
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        throw new IllegalArgumentException(
            "%s %s has half a surrogate pair at index %d".formatted(what, Text.quote(text), i));
      }
      i += Character.charCount(codePoint);
    }
    if (text.length() > maxBytes / 3 && text.getBytes(UTF_8).length > maxBytes) {
      throw new IllegalArgumentException(
          "%s %s is %d bytes in UTF-8; the limit is %d"
              .formatted(what, Text.quote(text), text.getBytes(UTF_8).length, maxBytes));
    }
    return text;
  }
}
