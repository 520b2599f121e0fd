package io.tidemark.invalidator.metrics;

import java.util.Locale;

/** Everything that the jobs count. */
public enum Count {
  EVENTS_READ("Kafka records read for a log"),
  EVENTS_MALFORMED("Records that were not fully understood"),
  LOG_FRAMES("Frames that this replica appended"),
  LOG_OPENINGS("New logs, each of which drops everything cached"),
  PURGE_UNLINKED("Entries purged through an index"),
  SWEEP_REMOVED("Index members and void entries swept away"),
  SWEEP_COMPLETED("Whole sweeps"),
  OUTBOX_RELAYED("Outbox rows published"),
  OUTBOX_REJECTED("Outbox rows set aside"),
  CDC_RECORDS("Change records read"),
  CDC_WIDENED("Times that a wider target stood in for a template"),
  LEDGER_RECORDED("Events that this replica added to the ledger"),
  CANARY_FAILED("Canaries that Kafka did not take");

  final String description;

  Count(String description) {
    this.description = description;
  }

  String metricName() {
    return "tidemark." + name().toLowerCase(Locale.ROOT).replace('_', '.');
  }
}
