package io.tidemark.invalidator.admin;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/** Who is calling on this thread. Dropwizard gives a task neither the request nor the response. */
record Exchange(Token token, HttpServletResponse response) {
  static final ThreadLocal<@Nullable Exchange> CURRENT = new ThreadLocal<>();

  static Exchange current() {
    return requireNonNull(CURRENT.get());
  }
}
