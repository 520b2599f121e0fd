package io.tidemark.chaos.world;

import io.tidemark.chaos.workload.Rows;
import io.tidemark.chaos.workload.SqlWriter;
import io.tidemark.stack.Debezium;
import io.tidemark.stack.Postgres;
import io.tidemark.stack.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.admin.NewTopic;
import org.jspecify.annotations.Nullable;

/** A scenario's PostgreSQL, and what {@code eu}'s invalidators do with it. */
public final class Store {
  /** What the invalidators use it for. */
  public enum Use {
    OUTBOX,
    CDC,
    LEDGER
  }

  private static final String DATABASE = "chaos";
  private static final String MAPPINGS =
      """
      cdc:
        - {topic: chaos.public.by_tag, tags: [%1$s, '{name}'], %2$s}
        - {topic: chaos.public.by_cache, tags: [%1$s], caches: '{name}', %2$s}
        - topic: chaos.public.by_key
          tags: [%1$s]
          keys:
            - {cache: rows, key: '{name}'}
            - {cache: rows-annotated, key: '{name}'}
            - {cache: archive, key: '{name}'}
            - {cache: archive-annotated, key: '{name}'}
          %2$s
      """
          .formatted(
              "'write:{version}:{attempt}'", "otherwise: {caches: %s}".formatted(Rows.caches()));

  private final Use use;
  private final Postgres postgres;
  private final Sql sql;
  private @Nullable Debezium debezium;

  Store(Use use, Path dir, Lab lab, Owner owner) {
    this.use = use;
    this.postgres = owner.own(Postgres.start(dir));
    this.sql = postgres.createDatabase(DATABASE);
    for (String table : SqlWriter.TABLES) {
      sql.run(
          "CREATE TABLE "
              + table
              + " (version int PRIMARY KEY, attempt int NOT NULL, name text NOT NULL)");
    }
    if (use == Use.CDC) {
      List<NewTopic> topics =
          SqlWriter.TABLES.stream()
              .map(table -> new NewTopic(DATABASE + ".public." + table, 2, (short) 1))
              .toList();
      lab.admin.createTopics(topics).all().toCompletionStage().toCompletableFuture().join();
      debezium = owner.own(Debezium.start(dir, postgres, DATABASE, lab.kafka.bootstrap()));
    }
  }

  String section() {
    return switch (use) {
      case OUTBOX -> "outbox: {url: '" + sql.url() + "'}";
      case LEDGER -> "ledger: {url: '" + sql.url() + "'}";
      case CDC -> MAPPINGS;
    };
  }

  public Use use() {
    return use;
  }

  public Sql sql() {
    return sql;
  }

  public Postgres postgres() {
    return postgres;
  }

  public Debezium debezium() {
    return Objects.requireNonNull(debezium);
  }
}
