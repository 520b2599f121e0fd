package io.tidemark.invalidator;

import static io.tidemark.invalidator.Parts.name;

import com.codahale.metrics.MetricRegistry;
import io.tidemark.Namespace;
import io.tidemark.invalidator.cdc.CdcSettings;
import io.tidemark.invalidator.cdc.ChangeRelay;
import io.tidemark.invalidator.outbox.OldestRow;
import io.tidemark.invalidator.outbox.OutboxSettings;
import io.tidemark.invalidator.outbox.Relay;
import io.tidemark.invalidator.source.Brokers;
import io.tidemark.invalidator.source.EventSink;
import io.tidemark.invalidator.sql.Database;
import io.tidemark.invalidator.sql.Schema;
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
    MetricRegistry metrics = parts.environment().metrics();
    Database database = new Database(outbox, Schema.OUTBOX);
    for (Namespace namespace : configuration.namespaces()) {
      EventSink sink = new EventSink(cluster(outbox.kafka()), namespace);
      parts.runChecked(
          name("relay", namespace, outbox.name()),
          new Relay(database, outbox, namespace, sink, metrics));
    }
    OldestRow oldest = new OldestRow(database, outbox);
    parts.run(name("outbox", outbox.name()), oldest);
    parts
        .environment()
        .healthChecks()
        .register(name("outbox", outbox.name()), oldest.healthCheck());
    metrics.register(name("tidemark.outbox.oldest.seconds", outbox.name()), oldest);
  }

  private void installCdc(CdcSettings cdc) {
    Namespace namespace = configuration.namespaceOf(cdc);
    Brokers brokers = cluster(cdc.kafka());
    parts.runChecked(
        name("cdc", namespace, brokers.settings().name(), cdc.topic()),
        new ChangeRelay(cdc, brokers, namespace, parts.environment().metrics()));
  }

  private Brokers cluster(@Nullable String name) {
    return clusters.stream()
        .filter(brokers -> name == null || brokers.settings().name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
