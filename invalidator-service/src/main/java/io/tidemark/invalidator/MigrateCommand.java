package io.tidemark.invalidator;

import io.dropwizard.core.cli.Cli;
import io.dropwizard.core.cli.ConfiguredCommand;
import io.dropwizard.core.setup.Bootstrap;
import io.tidemark.invalidator.sql.Database;
import io.tidemark.invalidator.sql.Schema;
import io.tidemark.redis.Replies;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.sourceforge.argparse4j.inf.Namespace;

/** Migrates ahead of a deploy, perhaps as a user with more rights than the service has. */
final class MigrateCommand extends ConfiguredCommand<InvalidatorConfiguration> {
  MigrateCommand() {
    super("migrate", "Brings the ledger and every outbox up to date, and exits");
  }

  @Override
  protected void run(
      Bootstrap<InvalidatorConfiguration> bootstrap,
      Namespace arguments,
      InvalidatorConfiguration configuration) {
    InvalidatorApplication.quietenClients();
    Map<String, Database> databases = new LinkedHashMap<>();
    if (configuration.ledger().enabled()) {
      databases.put("The ledger", new Database(configuration.ledger(), Schema.LEDGER));
    }
    configuration
        .outbox()
        .forEach(
            outbox ->
                databases.put("Outbox " + outbox.name(), new Database(outbox, Schema.OUTBOX)));
    List<String> failures = new ArrayList<>();
    databases.forEach(
        (what, database) -> {
          try {
            System.out.printf(
                "%s is up to date. Migrations applied: %d%n", what, database.migrate());
          } catch (RuntimeException e) {
            failures.add(what + " was not migrated: " + Replies.describe(e));
          }
        });
    if (!failures.isEmpty()) {
      throw new IllegalStateException(String.join("\n", failures));
    }
  }

  @Override
  public void onError(Cli cli, Namespace arguments, Throwable failure) {
    cli.getStdErr().println(failure.getMessage());
  }
}
