package io.tidemark.invalidator;

import static io.tidemark.invalidator.Parts.name;

import com.codahale.metrics.Counter;
import io.tidemark.Namespace;
import io.tidemark.invalidator.ledger.Compaction;
import io.tidemark.invalidator.ledger.EventRows;
import io.tidemark.invalidator.ledger.Ledger;
import io.tidemark.invalidator.ledger.ProgressRows;
import io.tidemark.invalidator.ledger.Recorder;
import io.tidemark.invalidator.ledger.Retention;
import io.tidemark.invalidator.ledger.Topics;
import io.tidemark.invalidator.metrics.Count;
import io.tidemark.invalidator.source.Brokers;
import io.tidemark.invalidator.source.Topic;
import io.tidemark.invalidator.sql.Database;
import io.tidemark.invalidator.sql.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Wires the ledger. It shares no thread and no consumer with invalidation. */
record Records(InvalidatorConfiguration configuration, Parts parts, List<Brokers> clusters) {
  Records(InvalidatorConfiguration configuration, Parts parts) {
    this(configuration, parts, configuration.kafka().stream().map(parts::connect).toList());
  }

  /** Returns null if this region keeps no ledger. */
  @Nullable Ledger install() {
    if (!configuration.ledger().enabled()) {
      return null;
    }
    Database database = new Database(configuration.ledger(), Schema.LEDGER);
    for (Namespace namespace : configuration.namespaces()) {
      clusters.forEach(brokers -> installRecorders(database, namespace, brokers));
    }
    if (configuration.ledger().usesDefaultFile()) {
      parts.run("ledger-compaction", new Compaction(database));
    }
    parts.run("ledger-retention", new Retention(database, configuration.ledger().retention()));
    return new Ledger(database);
  }

  private void installRecorders(Database database, Namespace namespace, Brokers brokers) {
    Counter recorded = parts.meters().with("namespace", namespace).of(Count.LEDGER_RECORDED);
    Topics topics = new Topics(namespace, brokers.settings().name());
    parts.runChecked(
        name("ledger", namespace, topics.cluster()),
        new Recorder(
            database,
            new Topic(brokers, namespace.topic()),
            topics,
            () -> new EventRows(recorded)));
    parts.run(
        name("ledger-progress", namespace, topics.cluster()),
        new Recorder(
            database, new Topic(brokers, namespace.progressTopic()), topics, ProgressRows::new));
  }
}
