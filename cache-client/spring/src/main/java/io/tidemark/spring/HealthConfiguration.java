package io.tidemark.spring;

import io.tidemark.client.Health;
import io.tidemark.client.Tidemark;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * The health indicator, for each of the packages in which Boot has had its interface. An outage is
 * in the details and not in the status: all instances go blind together, and they still answer.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "management.health.tidemark.enabled", matchIfMissing = true)
class HealthConfiguration {
  private static String status(Tidemark tidemark, WarmUp warmUp) {
    if (tidemark.health().problem() != null) {
      return "DOWN";
    }
    return warmUp.isRunning() ? "OUT_OF_SERVICE" : "UP";
  }

  private static Map<String, Object> details(Tidemark tidemark, TidemarkProperties properties) {
    if (properties.inMemory()) {
      return Map.of("inMemory", true);
    }
    Health health = tidemark.health();
    Map<String, Object> details =
        new TreeMap<>(
            Map.of(
                "blind",
                health.blind(),
                "stalenessMillis",
                health.staleness().toMillis(),
                "redisAvailable",
                health.redisAvailable()));
    if (health.problem() != null) {
      details.put("problem", health.problem());
    }
    return details;
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
  static class Boot3 {
    @Bean
    org.springframework.boot.actuate.health.HealthIndicator tidemarkHealthIndicator(
        Tidemark tidemark, TidemarkProperties properties, WarmUp warmUp) {
      return () ->
          org.springframework.boot.actuate.health.Health.status(status(tidemark, warmUp))
              .withDetails(details(tidemark, properties))
              .build();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
  static class Boot4 {
    @Bean
    org.springframework.boot.health.contributor.HealthIndicator tidemarkHealthIndicator(
        Tidemark tidemark, TidemarkProperties properties, WarmUp warmUp) {
      return () ->
          org.springframework.boot.health.contributor.Health.status(status(tidemark, warmUp))
              .withDetails(details(tidemark, properties))
              .build();
    }
  }
}
