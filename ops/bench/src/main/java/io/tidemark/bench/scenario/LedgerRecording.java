package io.tidemark.bench.scenario;

import static io.tidemark.bench.report.Report.number;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.Invalidation;
import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.report.Samples;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.stack.InvalidatorProcess;
import io.tidemark.stack.Sql;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** A new ledger catches up with a long topic, and is then searched through the admin connector. */
public final class LedgerRecording implements Scenario {
  private static final String NAMESPACE = "recorded";
  private static final int EVENTS_PER_PRODUCT = 5;
  private static final int CATEGORIES = 10;
  private static final int WARM_UP_SEARCHES = 100;
  private static final int SEARCHES = 300;
  private static final Duration LONGEST_STALL = Duration.ofMinutes(1);

  private final int events;
  private final int products;

  public LedgerRecording(int events) {
    this.events = events;
    this.products = events / EVENTS_PER_PRODUCT;
  }

  @Override
  public String name() {
    return "ledger";
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) {
    Sql database = servers.startDatabase();
    servers.startOtherRegion(NAMESPACE, "ledger: {enabled: false}").stop(); // It creates the topic.
    progress.accept("publishing " + number(events) + " events");
    double publishing;
    try (InvalidationPublisher publisher =
        InvalidationPublisher.builder()
            .kafka(servers.kafka())
            .namespace(NAMESPACE)
            .source("bench")
            .build()) {
      publishing =
          Flood.publish(
              publisher,
              events,
              i -> Invalidation.builder().tags(tagOf(i)).reason("price change").build());
    }
    InvalidatorProcess invalidator =
        servers.startOtherRegion(NAMESPACE, "ledger: {url: '" + database.url() + "'}");
    double recording = awaitRecording(invalidator, progress);
    if (database.count("tidemark_ledger.event") != events) {
      throw new WrongResultException("Tidemark", "did not record each event once");
    }

    Samples rare = new Samples();
    Samples common = new Samples();
    SplittableRandom random = new SplittableRandom(1);
    for (int i = -WARM_UP_SEARCHES; i < SEARCHES; i++) {
      double product =
          search(invalidator, tagOf(random.nextInt(products / 10) * 10 + 1), EVENTS_PER_PRODUCT);
      double category = search(invalidator, "category:" + random.nextInt(CATEGORIES), 50);
      if (i >= 0) {
        rare.add(product);
        common.add(category);
      }
    }
    long started = System.nanoTime();
    database.count("tidemark_ledger.event WHERE targets LIKE '%\"" + tagOf(1) + "\"%'");
    double scan = Time.millis(System.nanoTime() - started);
    return List.of(
        new Result("ledger-record", "µs an event", recording, "publishing them", publishing)
            .target("20,000 events a second", recording <= 50),
        new Result("ledger-find-rare-p99", "ms", rare.percentile(99), "a scan", scan).atMost(50),
        new Result("ledger-find-common-p99", "ms", common.percentile(99), "a scan", scan)
            .atMost(50));
  }

  /** One event in ten names a category. */
  private String tagOf(int event) {
    return event % 10 == 0 ? "category:" + event / 10 % CATEGORIES : "product:" + event % products;
  }

  /** Returns the microseconds that each event took. */
  private double awaitRecording(InvalidatorProcess invalidator, Consumer<String> progress) {
    long first = recorded(invalidator);
    long started = System.nanoTime();
    long movedAt = started;
    for (long count = first; count < events; ) {
      Time.sleep(Duration.ofMillis(500));
      long now = recorded(invalidator);
      if (now * 10 / events > count * 10 / events) {
        progress.accept(
            "%s recorded, at %s a second"
                .formatted(
                    number((double) now),
                    number((now - first) * 1e9 / (System.nanoTime() - started))));
      }
      if (now > count) {
        movedAt = System.nanoTime();
      } else if (System.nanoTime() - movedAt > LONGEST_STALL.toNanos()) {
        throw new WrongResultException("Tidemark", "stopped recording");
      }
      count = now;
    }
    return (System.nanoTime() - started) / 1e3 / (events - first);
  }

  private static long recorded(InvalidatorProcess invalidator) {
    return invalidator.getJson("/metrics").at("/counters/tidemark.ledger.recorded/count").asLong();
  }

  private static double search(InvalidatorProcess invalidator, String tag, int expected) {
    long started = System.nanoTime();
    JsonNode found =
        invalidator
            .getJson("/api/v1/namespaces/" + NAMESPACE + "/events?tag=" + tag)
            .path("events");
    double millis = Time.millis(System.nanoTime() - started);
    if (found.size() != expected
        || !found
            .valueStream()
            .allMatch(event -> event.at("/targets/tags/0").asText().equals(tag))) {
      throw new WrongResultException("Tidemark", "found the wrong events for " + tag);
    }
    return millis;
  }
}
