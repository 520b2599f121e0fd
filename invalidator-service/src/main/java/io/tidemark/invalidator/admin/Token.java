package io.tidemark.invalidator.admin;

import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.util.Locale;
import java.util.Objects;

/** A bearer token for the admin connector. It is read-only unless its role says otherwise. */
public record Token(
    @NotNull
        @Pattern(
            regexp = "[\\w.@ -]{1,100}",
            message = "must be 1 to 100 ASCII letters, digits, spaces or .@_-")
        String name,
    @Pattern(
            regexp = "[!-~]{16,}",
            message = "must be at least 16 ASCII characters, with no spaces")
        String secret,
    @Pattern(regexp = OPERATOR + "|read-only", message = "must be operator or read-only")
        String role) {
  private static final String OPERATOR = "operator";

  public Token {
    // A secret that comes from a file ends in a line break.
    secret = Objects.toString(secret, "").strip();
    role = Objects.toString(role, "read-only").strip().toLowerCase(Locale.ROOT);
  }

  boolean isOperator() {
    return role.equals(OPERATOR);
  }

  void requireOperator() {
    if (!isOperator()) {
      throw new Refusal(403, "the token " + name + " is read-only, and this needs an operator's");
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
