package io.tidemark.invalidator.sql;

import java.util.Locale;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationState;

/**
 * Each has a SQL schema, and so a Flyway history, of its own. An application's is never touched.
 */
public enum Schema {
  OUTBOX("tidemark"),
  LEDGER("tidemark_ledger");

  private final String sqlName;

  Schema(String sqlName) {
    this.sqlName = sqlName;
  }

  /** Returns how many migrations it applied. With none to apply, it only reads. */
  int migrate(DataSource database, boolean postgres) {
    String scripts = "classpath:io/tidemark/sql/" + this + "/";
    Flyway flyway =
        Flyway.configure()
            .dataSource(database)
            .schemas(postgres ? sqlName : sqlName.toUpperCase(Locale.ROOT))
            .locations(scripts + "common", scripts + (postgres ? "postgresql" : "h2"))
            .load();
    MigrationInfo[] all = flyway.info().all();
    for (MigrationInfo migration : all) {
      // Flyway itself would go on, with a warning.
      if (migration.getState() == MigrationState.FUTURE_SUCCESS
          || migration.getState() == MigrationState.FUTURE_FAILED) {
        throw new IllegalStateException(
            "schema %s is at version %s, which a newer Tidemark wrote. It is left as it is; upgrade this invalidator"
                .formatted(sqlName, migration.getVersion()));
      }
    }
    boolean current =
        Stream.of(all).allMatch(migration -> migration.getState() == MigrationState.SUCCESS);
    return current ? 0 : flyway.migrate().migrationsExecuted;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
