package io.tidemark.differential.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.jcache.configuration.CaffeineConfiguration;
import io.tidemark.differential.harness.Application;
import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Run;
import io.tidemark.differential.harness.Source;
import io.tidemark.differential.model.Country;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import java.util.function.BiFunction;
import org.hibernate.cache.jcache.ConfigSettings;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.cache.JCacheManagerCustomizer;
import org.springframework.boot.autoconfigure.orm.jpa.HibernatePropertiesCustomizer;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Hibernate's second-level cache through JCache, set up in the way that JHipster generates. */
class SecondLevelCacheIT extends Differential {
  private static final Application APPLICATION =
      Application.of(CacheConfiguration.class, Countries.class)
          .withJpa(
              "spring.jpa.properties.hibernate.cache.use_second_level_cache=true",
              "spring.data.jpa.repositories.enabled=false")
          .withOneInstance();

  @AfterAll
  static void stop() {
    APPLICATION.close();
  }

  @Test
  void theApplicationStartsAndBothCachesWork() {
    APPLICATION.compareWithBootsChoice(
        run -> {
          Countries countries = run.a(Countries.class);
          countries.uncached(1);
          long queries = run.queriesOfA();
          assertThat(countries.uncached(1)).isEqualTo("Old name");
          assertThat(run.queriesOfA()).as("queries").isEqualTo(queries);

          assertThat(List.of(countries.name(1), countries.name(1))).containsOnly("Old name");
          run.expectLoads("for two reads", 1);
        });
  }

  @Test
  void aLoaderReadsPastIt() {
    readsPast(2, (run, countries) -> countries.name(2));
  }

  @Test
  void aLoaderWithItsOwnTransactionReadsPastIt() {
    readsPast(3, (run, countries) -> countries.nameInTransaction(3));
  }

  @Test
  void aLoaderInItsCallersTransactionReadsPastItAndTheCallerDoesNot() {
    readsPast(
        4,
        (run, countries) -> {
          countries.uncached(5);
          return run.a(TransactionTemplate.class)
              .execute(
                  transaction -> {
                    String name = countries.name(4);
                    long queries = run.queriesOfA();
                    countries.uncached(5);
                    assertThat(run.queriesOfA()).as("queries after the load").isEqualTo(queries);
                    return name;
                  });
        });
  }

  /**
   * The row changes as it would in another instance, of which this one's Hibernate hears nothing.
   */
  private static void readsPast(int id, BiFunction<Run, Countries, String> read) {
    APPLICATION.runOnTidemark(
        run -> {
          Countries countries = run.a(Countries.class);
          countries.uncached(id);
          run.a(JdbcTemplate.class).update("update country set name = 'New name' where id = ?", id);
          assertThat(countries.uncached(id)).as("Hibernate's own copy").isEqualTo("Old name");

          assertThat(read.apply(run, countries)).isEqualTo("New name");
          assertThat(run.a(CacheManager.class).getCache("countries").get(id, String.class))
              .as("the cached value")
              .isEqualTo("New name");
        });
  }

  static class CacheConfiguration {
    @Bean
    HibernatePropertiesCustomizer hibernatePropertiesCustomizer(javax.cache.CacheManager caches) {
      return properties -> properties.put(ConfigSettings.CACHE_MANAGER, caches);
    }

    @Bean
    JCacheManagerCustomizer cacheManagerCustomizer() {
      return caches -> {
        for (String name : List.of("countries", Country.class.getName())) {
          if (caches.getCache(name) == null) {
            caches.createCache(name, new CaffeineConfiguration<>());
          } else {
            caches.getCache(name).clear();
          }
        }
      };
    }
  }

  static class Countries {
    @Autowired private Source source;
    @PersistenceContext private EntityManager entities;

    public String uncached(int id) {
      return entities.find(Country.class, id).getName();
    }

    @Cacheable("countries")
    public String name(int id) {
      return source.loaded(uncached(id));
    }

    @Cacheable("countries")
    @Transactional(readOnly = true)
    public String nameInTransaction(int id) {
      return source.loaded(uncached(id));
    }
  }
}
