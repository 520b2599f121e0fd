package io.tidemark.invalidator;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.dropwizard.core.Application;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import io.tidemark.invalidator.admin.Connectors;
import io.tidemark.invalidator.cli.ExplainCommand;
import io.tidemark.invalidator.cli.InvalidateCommand;
import io.tidemark.invalidator.cli.StatusCommand;
import io.tidemark.invalidator.config.ConfigurationReader;
import io.tidemark.invalidator.ledger.Ledger;
import io.tidemark.invalidator.metrics.Meters;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * Its commands are {@code server}, {@code check} and {@code migrate}, each with a configuration
 * file; and {@code status}, {@code explain} and {@code invalidate}, which call a running one.
 */
public final class InvalidatorApplication extends Application<InvalidatorConfiguration> {
  public static void main(String[] args) throws Exception {
    new InvalidatorApplication().run(args);
  }

  @Override
  public String getName() {
    return "tidemark-invalidator";
  }

  @Override
  public void initialize(Bootstrap<InvalidatorConfiguration> bootstrap) {
    bootstrap.setConfigurationFactoryFactory(
        (type, validator, mapper, prefix) ->
            new ConfigurationReader<>(type, validator, mapper, prefix, System::getenv));
    bootstrap.addCommand(new MigrateCommand());
    bootstrap.addCommand(new StatusCommand());
    bootstrap.addCommand(new ExplainCommand());
    bootstrap.addCommand(new InvalidateCommand());
  }

  @Override
  public void run(InvalidatorConfiguration configuration, Environment environment) {
    quietenClients();
    Connectors.applyDefaults(configuration.getServerFactory());
    environment.jersey().disable();

    Parts parts = new Parts(environment, Meters.of(configuration.region(), environment.metrics()));
    Pipelines pipelines = new Pipelines(configuration, parts);
    pipelines.install();
    new Relays(configuration, parts).install();
    Ledger ledger = new Records(configuration, parts).install();
    new Operations(configuration, parts, ledger).install(pipelines.stores, pipelines.regions);
    LoggerFactory.getLogger(InvalidatorApplication.class)
        .info(
            "Serving namespaces {} in region {}",
            configuration.namespaces(),
            configuration.region());
  }

  /** In an outage these log every retry. The workers report it once, with its cause. */
  static void quietenClients() {
    for (String name : List.of("org.apache.kafka", "io.lettuce", "org.flywaydb")) {
      if (LoggerFactory.getLogger(name) instanceof Logger logger && logger.getLevel() == null) {
        logger.setLevel(Level.ERROR);
      }
    }
  }
}
