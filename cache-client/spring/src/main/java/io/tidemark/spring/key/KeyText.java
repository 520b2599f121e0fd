package io.tidemark.spring.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tidemark.Target;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;

/** The syntax of key text: its prefixes, its quoting and its limits. */
final class KeyText {
  static final String ARGUMENTS = "args:";
  static final String JSON = "json:";
  private static final String DIGEST = "sha256:";

  /** {@link SimpleKey} has no accessor for them. */
  private static final VarHandle PARAMS = paramsOfSimpleKey();

  private KeyText() {}

  /** The quick path for a string, a whole number, a UUID, or arguments of those. Otherwise null. */
  static @Nullable String ofSimple(Object key) {
    if (key instanceof String text) {
      return ofSingle(text);
    }
    if (key instanceof Long || key instanceof Integer || key instanceof UUID) {
      return key.toString();
    }
    if (key.getClass() != SimpleKey.class) {
      return null;
    }
    StringBuilder out = new StringBuilder(64).append(ARGUMENTS).append('[');
    String separator = "";
    for (Object argument : arguments((SimpleKey) key)) {
      out.append(separator);
      separator = ",";
      if (argument instanceof String text) {
        quote(text, out);
      } else if (argument instanceof Long || argument instanceof Integer) {
        out.append(((Number) argument).longValue());
      } else if (argument instanceof UUID) {
        out.append('"').append(argument).append('"');
      } else if (argument == null || argument instanceof Boolean) {
        out.append(argument);
      } else {
        return null;
      }
    }
    return fit(out.append(']').toString());
  }

  /** The text of a key that is one value. It is quoted only if it could be misread. */
  static String ofSingle(String text) {
    boolean misleading =
        text.startsWith(ARGUMENTS)
            || text.startsWith(JSON)
            || text.startsWith(DIGEST)
            || halfPair(text, 0) >= 0;
    return misleading ? fit(JSON + quote(text)) : shorten(text);
  }

  /** Makes JSON valid as the key of a {@link Target.Key}. */
  static String fit(String json) {
    return shorten(escapeHalfPairs(json));
  }

  static @Nullable Object[] arguments(SimpleKey key) {
    return (Object[]) PARAMS.get(key);
  }

  static String quote(String text) {
    return quote(text, new StringBuilder()).toString();
  }

  static StringBuilder quote(String text, StringBuilder out) {
    JsonStringEncoder.getInstance().quoteAsString(text, out.append('"'));
    return out.append('"');
  }

  static byte[] sha256(String text) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(escapeHalfPairs(text).getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }

  private static String shorten(String text) {
    boolean fits =
        text.length() <= Target.MAX_KEY_BYTES / 3
            || text.getBytes(UTF_8).length <= Target.MAX_KEY_BYTES;
    return fits ? text : DIGEST + HexFormat.of().formatHex(sha256(text));
  }

  /** UTF-8 would write every half of a surrogate pair as '?', and different keys would collide. */
  private static String escapeHalfPairs(String json) {
    int half = halfPair(json, 0);
    if (half < 0) {
      return json;
    }
    StringBuilder out = new StringBuilder();
    int done = 0;
    for (; half >= 0; half = halfPair(json, done)) {
      out.append(json, done, half).append("\\u");
      out.append(HexFormat.of().withUpperCase().toHexDigits(json.charAt(half)));
      done = half + 1;
    }
    return out.append(json, done, json.length()).toString();
  }

  /** A plain counted loop, which the compiler removes for Latin-1 text. Every hit comes here. */
  private static int halfPair(String text, int from) {
    for (int i = from; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i)) && !isPaired(text, i)) {
        return i;
      }
    }
    return -1;
  }

  private static boolean isPaired(String text, int at) {
    int high = Character.isHighSurrogate(text.charAt(at)) ? at : at - 1;
    return high >= 0 && !Character.isBmpCodePoint(text.codePointAt(high));
  }

  private static VarHandle paramsOfSimpleKey() {
    try {
      return MethodHandles.privateLookupIn(SimpleKey.class, MethodHandles.lookup())
          .findVarHandle(SimpleKey.class, "params", Object[].class);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this version of Spring is not supported", e);
    }
  }
}
