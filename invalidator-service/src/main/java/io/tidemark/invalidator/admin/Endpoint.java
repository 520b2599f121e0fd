package io.tidemark.invalidator.admin;

import java.util.List;
import java.util.Locale;

/** What the API has under {@code /namespaces/{namespace}/}. A test holds openapi.yaml to this. */
enum Endpoint {
  STATUS("GET", 16),
  INVALIDATIONS("POST", 16, "wait", "timeout", "dryRun", "kafka"),
  EXPLAIN("GET", 4, "cache", "key"),
  KEYS("GET", 4, "tag", "redis", "after", "limit"),
  EVENTS(
      "GET",
      4,
      "tag",
      "cache",
      "key",
      "everything",
      "id",
      "source",
      "malformed",
      "from",
      "to",
      "after",
      "limit"),
  MALFORMED("GET", 2, "from", "to", "after", "limit");

  final String method;

  /** A slow dependency must not take the threads that answer health checks. */
  final int maxConcurrent;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  final List<String> parameters;

  Endpoint(String method, int maxConcurrent, String... parameters) {
    this.method = method;
    this.maxConcurrent = maxConcurrent;
    this.parameters = List.of(parameters);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
