package io.tidemark.invalidator.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.sourceforge.argparse4j.inf.Namespace;
import net.sourceforge.argparse4j.inf.Subparser;

/** Why is this value stale? */
public final class ExplainCommand extends AdminCommand {
  public ExplainCommand() {
    super("explain", "Shows a key's tags and age in this region, and what invalidated it");
  }

  @Override
  public void configure(Subparser parser) {
    super.configure(parser);
    parser.addArgument("cache").help("the cache's name");
    parser.addArgument("key").help("the key as events write it");
  }

  @Override
  AdminClient.Answer call(AdminClient admin, String namespace, Namespace arguments)
      throws IOException {
    return admin.call(
        namespace + "/explain",
        Map.of("cache", arguments.getString("cache"), "key", arguments.getString("key")),
        null);
  }

  @Override
  void print(AdminClient.Answer answer, PrintStream out) {
    for (JsonNode found : answer.body().path("redis")) {
      out.printf(
          "In Redis %s it is %s. %s%n",
          text(found.path("name")), found.path("state").asText(), found.path("summary").asText());
      JsonNode entry = found.path("entry");
      if (entry.isObject()) {
        out.printf(
            "  Loaded %s ago, expires in %s, %s bytes%n",
            time(entry.path("ageMillis")), time(entry.path("ttlMillis")), entry.path("bytes"));
        out.printf(
            "  Tags: %s%n", entry.path("tags").isEmpty() ? "none" : list(entry.path("tags")));
        if (!entry.path("builtFrom").isEmpty()) {
          out.printf("  Built from %s%n", targets(entry.path("builtFrom")));
        }
      }
      JsonNode kill = found.path("killedBy");
      if (kill.isObject()) {
        out.printf(
            "  Invalidated at %s by %s%s%n",
            kill.path("time").asText(), targets(kill.path("target")), origin(kill.path("event")));
      }
      if (found.path("laggingInstances").asLong() > 0) {
        out.printf(
            "  %s instances are not current, and may hold an older value: see status%n",
            found.path("laggingInstances"));
      }
    }
    answer
        .body()
        .path("latestEvents")
        .forEach(
            event ->
                out.printf(
                    "Event at %s: %s%s%n",
                    event.path("time").asText(), targets(event.path("targets")), origin(event)));
    if (answer.body().hasNonNull("ledgerProblem")) {
      out.printf("No events are shown: %s%n", text(answer.body().path("ledgerProblem")));
    }
  }

  private static String origin(JsonNode event) {
    return (event.has("source") ? ", from " + text(event.path("source")) : "")
        + (event.has("reason") ? ", because " + text(event.path("reason")) : "");
  }

  private static String targets(JsonNode event) {
    List<String> all = new ArrayList<>();
    if (event.path("everything").asBoolean()) {
      all.add("everything");
    }
    event.path("tags").forEach(tag -> all.add("tag " + text(tag)));
    event
        .path("keys")
        .forEach(key -> all.add("key " + text(key.path("key")) + " of " + text(key.path("cache"))));
    event.path("caches").forEach(cache -> all.add("cache " + text(cache)));
    return all.stream().limit(5).collect(joining(", "))
        + (all.size() > 5 ? " and " + (all.size() - 5) + " more" : "");
  }
}
