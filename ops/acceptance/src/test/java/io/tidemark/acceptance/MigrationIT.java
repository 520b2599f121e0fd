package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.stack.InvalidatorProcess;
import io.tidemark.stack.Sql;
import io.tidemark.stack.Topology;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@code migrate} command, beside an application's own Flyway. */
class MigrationIT extends Fixture {
  private final Sql app = Region.postgres().createDatabase(marker);

  @TempDir Path dir;

  @Test
  void applicationsHistoryIsUndisturbedWhicheverMigratesFirst() throws Exception {
    assertThat(migrate())
        .contains(
            "The ledger is up to date. Migrations applied: 2",
            "Outbox default is up to date. Migrations applied: 1")
        .endsWith("exit 0");

    Files.writeString(dir.resolve("V1__app.sql"), "CREATE TABLE product (id bigint)");
    Flyway own =
        Flyway.configure().dataSource(app.url(), null, null).locations("filesystem:" + dir).load();
    assertThat(own.migrate().migrationsExecuted).isEqualTo(1);

    assertThat(migrate()).doesNotContain("applied: 1", "applied: 2").endsWith("exit 0");
    own.validate();
    assertThat(app.run("SELECT script FROM public.flyway_schema_history"))
        .containsExactly("V1__app.sql");
  }

  @Test
  void outboxThatTheApplicationMigratedIsAcceptedAndANewerLedgerIsRefusedUntouched()
      throws Exception {
    Flyway.configure()
        .dataSource(app.url(), null, null)
        .schemas("tidemark")
        .locations("classpath:io/tidemark/sql/outbox/postgresql")
        .load()
        .migrate();
    assertThat(migrate()).contains("Outbox default is up to date. Migrations applied: 0");
    app.run(
        "INSERT INTO tidemark_ledger.flyway_schema_history VALUES (99, '99', 'later', 'SQL', 'V99__later.sql', 1, 'x', now(), 1, true)");

    assertThat(migrate())
        .contains("version 99, which a newer Tidemark wrote")
        .doesNotContain(Region.postgres().password())
        .endsWith("exit 1");

    Region shared = Region.shared(Topology.STANDALONE);
    InvalidatorProcess server =
        own(
            InvalidatorProcess.startWithoutWaiting(
                Region.newFolder(),
                "test",
                shared.namespace,
                Region.kafka().bootstrap(),
                shared.redis.uri(),
                "ledger: {url: '%s'}".formatted(app.url())));
    await()
        .ignoreExceptions()
        .until(() -> server.get("/healthcheck").body().contains("a newer Tidemark wrote"));
    server.stop();
    assertThat(app.count("tidemark_ledger.topic")).isZero();
  }

  private String migrate() throws Exception {
    Path file =
        Files.writeString(
            dir.resolve("invalidator.yml"),
            """
        region: eu
        sourceLag: 0s
        namespaces: shop
        kafka: {bootstrap: "127.0.0.1:1"}
        redis: {uri: "redis://127.0.0.1:1"}
        ledger: {url: '%s'}
        outbox: {url: '%1$s'}
        """
                .formatted(app.url()));
    return Command.run("migrate", file, Map.of());
  }
}
