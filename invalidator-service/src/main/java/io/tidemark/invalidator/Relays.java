package io.tidemark.invalidator;

import static io.tidemark.invalidator.Parts.name;

import io.tidemark.Namespace;
import io.tidemark.invalidator.cdc.CdcSettings;
import io.tidemark.invalidator.cdc.ChangeRelay;
import io.tidemark.invalidator.metrics.Meters;
import io.tidemark.invalidator.outbox.OldestRow;
import io.tidemark.invalidator.outbox.OutboxSettings;
import io.tidemark.invalidator.outbox.Relay;
import io.tidemark.invalidator.source.Brokers;
import io.tidemark.invalidator.source.EventSink;
import io.tidemark.invalidator.sql.Database;
import io.tidemark.invalidator.sql.Schema;
import io.tidemark.invalidator.work.Worker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Wires the ways into Kafka: outboxes and Debezium's topics. */
record Relays(InvalidatorConfiguration configuration, Parts parts, List<Brokers> clusters) {
  Relays(InvalidatorConfiguration configuration, Parts parts) {
    this(configuration, parts, configuration.kafka().stream().map(parts::connect).toList());
  }

  void install() {
    configuration.outbox().forEach(this::installOutbox);
    configuration.cdc().forEach(this::installCdc);
  }

  private void installOutbox(OutboxSettings outbox) {
    Meters meters = parts.meters().with("outbox", outbox.name());
    Database database = new Database(outbox, Schema.OUTBOX);
    for (Namespace namespace : configuration.namespaces()) {
      EventSink sink = new EventSink(cluster(outbox.kafka()), namespace);
      parts.runChecked(
          name("relay", namespace, outbox.name()),
          new Relay(database, outbox, namespace, sink, meters.with("namespace", namespace)));
    }
    OldestRow oldest = new OldestRow(database, outbox);
    Worker watcher = parts.run(name("outbox", outbox.name()), oldest);
    meters.gauge(
        "tidemark.outbox.readable",
        "1 if the outbox answered when last asked",
        () -> watcher.isHealthy() ? 1 : 0);
    parts
        .environment()
        .healthChecks()
        .register(name("outbox", outbox.name()), oldest.healthCheck());
    parts
        .environment()
        .metrics()
        .register(name("tidemark.outbox.oldest.seconds", outbox.name()), oldest);
    meters.gauge(
        "tidemark.outbox.oldest.seconds", "How long the oldest row has waited", oldest::getValue);
  }

  private void installCdc(CdcSettings cdc) {
    Namespace namespace = configuration.namespaceOf(cdc);
    Brokers brokers = cluster(cdc.kafka());
    parts.runChecked(
        name("cdc", namespace, brokers.settings().name(), cdc.topic()),
        new ChangeRelay(
            cdc,
            brokers,
            namespace,
            parts.meters().with("namespace", namespace).with("topic", cdc.topic())));
  }

  private Brokers cluster(@Nullable String name) {
    return clusters.stream()
        .filter(brokers -> name == null || brokers.settings().name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
