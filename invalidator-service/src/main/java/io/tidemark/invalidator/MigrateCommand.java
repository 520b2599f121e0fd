package io.tidemark.invalidator;

import io.dropwizard.core.cli.Cli;
import io.dropwizard.core.cli.ConfiguredCommand;
import io.dropwizard.core.setup.Bootstrap;
import io.tidemark.invalidator.sql.Database;
import io.tidemark.invalidator.sql.Schema;
import io.tidemark.redis.Replies;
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
    if (configuration.ledger().enabled()) {
      migrate("The ledger", new Database(configuration.ledger(), Schema.LEDGER));
    }
    configuration
        .outbox()
        .forEach(outbox -> migrate("Outbox " + outbox.name(), new Database(outbox, Schema.OUTBOX)));
  }

  private static void migrate(String what, Database database) {
    try {
      System.out.printf("%s is up to date. Migrations applied: %d%n", what, database.migrate());
    } catch (RuntimeException e) {
      throw new IllegalStateException(what + " was not migrated: " + Replies.describe(e));
    }
  }

  @Override
  public void onError(Cli cli, Namespace arguments, Throwable failure) {
    cli.getStdErr().println(failure.getMessage());
  }
}
