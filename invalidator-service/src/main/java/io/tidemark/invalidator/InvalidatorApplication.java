package io.tidemark.invalidator;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.dropwizard.core.Application;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import io.tidemark.invalidator.admin.Connectors;
import io.tidemark.invalidator.admin.TokenFilter;
import jakarta.servlet.DispatcherType;
import java.util.EnumSet;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Run it with {@code server FILE}, or validate a configuration with {@code check FILE}. */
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
    new Pipelines(configuration, environment).install();
    LoggerFactory.getLogger(InvalidatorApplication.class)
        .info(
            "Serving namespaces {} in region {}",
            configuration.namespaces(),
            configuration.region());
  }

  /** In an outage these log every retry. The workers report it once, with its cause. */
  private static void quietenClients() {
    for (String name : List.of("org.apache.kafka", "io.lettuce")) {
      if (LoggerFactory.getLogger(name) instanceof Logger logger && logger.getLevel() == null) {
        logger.setLevel(Level.ERROR);
      }
    }
  }
}
