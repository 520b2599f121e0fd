package io.tidemark.invalidator.admin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.tidemark.Invalidation;
import io.tidemark.invalidator.inspect.DryRun;
import io.tidemark.publisher.Delivery;
import io.tidemark.publisher.Until;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes an operator's event through Kafka, as any write service would. */
final class Invalidations {
  /**
   * What became of an event.
   *
   * @param regions each as {@code applied}, {@code purged} or {@code late}; none without a wait
   * @param problems the bad targets, which did not stop the others
   */
  record Published(
      String id,
      String receipt,
      Map<String, String> regions,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> problems) {}

  private static final Logger LOG = LoggerFactory.getLogger(Invalidations.class);
  private static final int DEFAULT_SECONDS = 10;
  private static final int MAX_SECONDS = 120;

  private Invalidations() {}

  static Reply submit(Served served, EventBody body, Parameters parameters) {
    Invalidation given = body.event();
    List<String> problems = body.problems();
    String wait = parameters.read("wait", Invalidations::stage);
    Duration timeout =
        Duration.ofSeconds(parameters.number("timeout", MAX_SECONDS, DEFAULT_SECONDS));
    LazyPublisher publisher = parameters.choice("kafka", served.publishers());
    if (parameters.flag("dryRun")) {
      if (!problems.isEmpty()) {
        throw new IllegalArgumentException(
            "the body has bad targets: " + String.join("; ", problems));
      }
      return Reply.ok(
          Map.of(
              "redis",
              served.stores().values().stream()
                  .map(store -> DryRun.of(store, given.targets()))
                  .toList()));
    }
    Token token = Exchange.current().token();
    token.requireOperator();
    Invalidation event = signed(given, token);
    String id = requireNonNull(event.id());
    LOG.info("{} publishes to {}: {}", token, served.namespace(), event);
    int done = problems.isEmpty() ? 200 : 207;
    if (wait == null) {
      return new Reply(
          done,
          new Published(id, publisher.get().publish(event).join().toString(), Map.of(), problems));
    }
    Delivery delivery =
        publisher
            .get()
            .deliver(event, wait.equals("purged") ? Until.purged(timeout) : Until.applied(timeout))
            .join();
    Map<String, String> regions = new TreeMap<>();
    delivery.reached().forEach(region -> regions.put(region, wait));
    delivery.late().forEach(region -> regions.put(region, "late"));
    return new Reply(
        delivery.isComplete() ? done : 202,
        new Published(id, delivery.receipt().toString(), regions, problems));
  }

  private static String stage(String text) {
    String stage = text.toLowerCase(Locale.ROOT);
    if (!List.of("applied", "purged").contains(stage)) {
      throw new IllegalArgumentException("must be applied or purged");
    }
    return stage;
  }

  /** The ledger has to say who acted, so a source that the caller names goes into the reason. */
  private static Invalidation signed(Invalidation given, Token token) {
    String reason = given.reason();
    if (given.source() != null) {
      reason = (Objects.toString(reason, "") + " (for " + given.source() + ")").strip();
    }
    Invalidation.Builder event =
        Invalidation.builder()
            .id(Objects.toString(given.id(), UUID.randomUUID().toString()))
            .source("admin:" + token.name())
            .reason(reason);
    given.targets().forEach(event::target);
    return event.build();
  }
}
