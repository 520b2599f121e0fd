package io.tidemark.invalidator;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.dropwizard.core.Application;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import io.tidemark.invalidator.admin.Connectors;
import io.tidemark.invalidator.admin.ReadyServlet;
import io.tidemark.invalidator.admin.TokenFilter;
import jakarta.servlet.DispatcherType;
import java.util.EnumSet;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * Its commands are {@code server}, {@code check} and {@code migrate}, each with a configuration
 * file.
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
    bootstrap.setConfigurationFactoryFactory(ConfigurationReader::new);
    bootstrap.addCommand(new MigrateCommand());
  }

  @Override
  public void run(InvalidatorConfiguration configuration, Environment environment) {
    quietenClients();
    Connectors.bindToLoopbackByDefault(configuration.getServerFactory());
    environment.jersey().disable();
    environment
        .admin()
        .addFilter("tokens", new TokenFilter(configuration.tokens()))
        .addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/*");
    environment
        .admin()
        .addServlet("ready", new ReadyServlet(environment.healthChecks()))
        .addMapping(ReadyServlet.PATH);
    Parts parts = new Parts(environment);

    new Pipelines(configuration, parts).install();
    new Relays(configuration, parts).install();
    new Records(configuration, parts).install();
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
