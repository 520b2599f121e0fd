package io.tidemark.invalidator.config;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Replaces {@code ${NAME}} and {@code ${NAME:-default}} as a shell does. Dropwizard's substitutor
 * ends a default at its first brace, so it would leave half of {@code ${TAG:-product:{id}}} behind.
 */
record Variables(Function<String, @Nullable String> environment) {
  private static final String OPEN = "${";
  private static final String OTHERWISE = ":-";
  private static final int MAX_DEPTH = 10;

  /** What a variable holds is never searched for variables. */
  String replace(String text) {
    return replace(text, 0);
  }

  private String replace(String text, int depth) {
    if (depth > MAX_DEPTH) {
      throw new Mistake("has more than " + MAX_DEPTH + " defaults inside each other");
    }
    StringBuilder result = new StringBuilder();
    int done = 0;
    for (int open = text.indexOf(OPEN); open >= 0; open = text.indexOf(OPEN, done)) {
      if (open > done && text.charAt(open - 1) == '$') {
        result.append(text, done, open).append('{');
        done = open + OPEN.length();
        continue;
      }
      int close = closingBrace(text, open);
      if (close < 0) {
        break;
      }
      result.append(text, done, open);
      result.append(valueOf(text.substring(open + OPEN.length(), close), depth));
      done = close + 1;
    }
    return result.append(text, done, text.length()).toString();
  }

  /** The one that matches, or the first if a default has a brace that nothing matches. */
  private static int closingBrace(String text, int open) {
    int unclosed = 0;
    for (int i = open; i < text.length(); i++) {
      if (text.charAt(i) == '{') {
        unclosed++;
      } else if (text.charAt(i) == '}' && --unclosed == 0) {
        return i;
      }
    }
    return text.indexOf('}', open);
  }

  private String valueOf(String reference, int depth) {
    String[] parts = reference.split(OTHERWISE, 2);
    String value = environment.apply(parts[0]);
    if (parts.length == 2 && (value == null || value.isEmpty())) {
      return replace(parts[1], depth + 1);
    }
    if (value == null) {
      // Anything but a plain name may be part of a password.
      throw new Mistake(
          (parts[0].matches("\\w{1,100}")
                  ? "needs the environment variable " + parts[0] + ", which is not set"
                  : "names an environment variable that is not set")
              + ". A default is written ${NAME:-default}, and $${ stands for ${ itself");
    }
    return value;
  }
}
