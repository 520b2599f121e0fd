package io.tidemark.invalidator.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.Text;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Map;
import net.sourceforge.argparse4j.inf.Namespace;

/** Is every region current? */
public final class StatusCommand extends AdminCommand {
  public StatusCommand() {
    super("status", "Shows every region; exits with 2 unless all are current");
  }

  @Override
  AdminClient.Answer call(AdminClient admin, String namespace, Namespace arguments)
      throws IOException {
    return admin.call(namespace + "/status", Map.of(), null);
  }

  @Override
  boolean isWell(AdminClient.Answer answer) {
    return answer
        .body()
        .path("regions")
        .valueStream()
        .allMatch(region -> region.path("state").asText().equals("current"));
  }

  @Override
  void print(AdminClient.Answer answer, PrintStream out) {
    for (JsonNode region : answer.body().path("regions")) {
      out.printf(
          "Region %s is %s, as of %s%n",
          text(region.path("name")), region.path("state").asText(), region.path("time").asText());
      if (region.path("state").asText().equals("silent")) {
        // Its last report would read as if all were well.
        out.println("  Its invalidators are down, or it or this region is cut off from Kafka");
      } else {
        region.path("redis").forEach(log -> print(log, out));
      }
    }
  }

  private static void print(JsonNode log, PrintStream out) {
    out.printf("  Redis %s%n", text(log.path("name")));
    if (log.hasNonNull("problem")) {
      row(out, "problem", text(log.path("problem")));
    }
    row(
        out,
        "log",
        "vouched for %s ago, %s events behind"
            .formatted(time(log.path("vouchedAgeMillis")), log.path("lagEvents")));
    log.path("propagationMillis")
        .forEachEntry(
            (kafka, millis) ->
                row(out, "canary", time(millis) + " through Kafka " + Text.quote(kafka)));
    JsonNode purge = log.path("purge");
    row(
        out,
        "purge",
        "%s behind, %s entries draining"
            .formatted(time(purge.path("behindMillis")), purge.path("draining")));
    if (purge.hasNonNull("paused")) {
      row(
          out,
          "paused",
          "by %s, for another %s s"
              .formatted(text(purge.at("/paused/by")), purge.at("/paused/resumesInSeconds")));
    }
    JsonNode memory = log.path("memory");
    if (memory.isObject()) {
      long max = memory.path("maxBytes").asLong();
      row(
          out,
          "memory",
          "%s MiB of %s, %s"
              .formatted(
                  memory.path("usedBytes").asLong() >> 20,
                  max == 0 ? "no limit" : max >> 20,
                  memory.path("evictionPolicy").asText()));
    }
    row(
        out,
        "instances",
        log.at("/instances/counts")
            .propertyStream()
            .map(count -> count.getValue() + " " + count.getKey())
            .collect(joining(", ")));
    for (JsonNode instance : log.at("/instances/worst")) {
      if (!instance.path("state").asText().equals("current")) {
        row(out, instance.path("state").asText(), text(instance.path("name")));
      }
    }
    log.path("hotKeys")
        .forEach(
            hot ->
                row(
                    out,
                    "hot key",
                    "%s in %s, %s/s"
                        .formatted(
                            text(hot.path("key")), text(hot.path("cache")), hot.path("rate"))));
    for (JsonNode audit : log.path("audits")) {
      JsonNode last = audit.path("lastMismatch");
      row(
          out,
          "audit",
          "%s: %s consistent, %s mismatched"
                  .formatted(
                      text(audit.path("cache")), audit.path("consistent"), audit.path("mismatched"))
              + (last.isObject()
                  ? ", last "
                      + text(last.path("key"))
                      + " with tags ["
                      + list(last.path("tags"))
                      + "]"
                  : ""));
    }
  }

  private static void row(PrintStream out, String label, String value) {
    out.printf("    %-10s %s%n", label, value);
  }
}
