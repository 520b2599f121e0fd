package io.tidemark.acceptance;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.stack.InvalidatorProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The ledger, through the admin connector. */
record Search(InvalidatorProcess invalidator, String namespace) {
  String path(String query) {
    return "/api/v1/namespaces/" + namespace + "/events?" + query;
  }

  /** Every page. */
  List<JsonNode> all(String query) {
    List<JsonNode> events = new ArrayList<>();
    for (String after = ""; after != null; ) {
      JsonNode page = invalidator.getJson(path(query + after));
      page.required("events").forEach(events::add);
      after = page.has("next") ? "&after=" + page.get("next").asText() : null;
    }
    return events;
  }

  /** Once there are at least so many. */
  List<JsonNode> atLeast(int count, String query) {
    return await()
        .ignoreExceptions()
        .pollInterval(Duration.ofMillis(100))
        .until(() -> all(query), events -> events.size() >= count);
  }

  static List<Long> offsets(List<JsonNode> events) {
    return events.stream().map(event -> event.at("/kafka/offset").asLong()).toList();
  }
}
