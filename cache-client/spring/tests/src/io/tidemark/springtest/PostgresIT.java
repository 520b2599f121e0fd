package io.tidemark.springtest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.tidemark.junit.TidemarkStack;
import io.tidemark.stack.LocalStack;
import io.tidemark.stack.Postgres;
import io.tidemark.stack.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.TransactionTemplate;

/** JDBC transactions on PostgreSQL, with Kafka and with the outbox. */
@TidemarkStack
class PostgresIT extends TransactionCases {
  private static Postgres postgres;
  private static Sql database;
  private static App app;
  private static App far;

  @EnableTransactionManagement
  static class Jdbc {
    @Bean
    HikariDataSource dataSource() {
      HikariDataSource pool = new HikariDataSource();
      pool.setJdbcUrl(database.url());
      pool.setMinimumIdle(0);
      return pool;
    }

    @Bean
    JdbcTransactionManager transactionManager(DataSource dataSource) {
      return new JdbcTransactionManager(dataSource);
    }
  }

  @BeforeAll
  static void start(LocalStack stack) throws IOException {
    postgres = Postgres.start(Path.of("target"));
    database = postgres.createDatabase("shop");
    database.run("CREATE SCHEMA tidemark; CREATE TABLE note (id bigint PRIMARY KEY, text text)");
    database.run(
        new ClassPathResource("io/tidemark/sql/outbox/postgresql/V1__outbox.sql")
            .getContentAsString(UTF_8));
    app = start();
    far = start("tidemark.redis=" + stack.region("us").redis().uri());
  }

  private static App start(String... properties) {
    return App.start(new Source(), List.of(properties), Jdbc.class, Notes.class);
  }

  @AfterAll
  static void stop() {
    app.close();
    far.close();
    postgres.close();
  }

  @Override
  App app() {
    return app;
  }

  @Test
  void anotherRegionThatReadsBeforeTheCommitGetsTheNewValueAfterIt() {
    Notes distant = far.bean(Notes.class);
    transaction.executeWithoutResult(
        status -> {
          notes.update(id, "v2");
          RegionsIT.catchUp(app, far);
          assertThat(Caller.start(() -> distant.find(id)).result()).isEqualTo("v1");
        });
    RegionsIT.catchUp(app, far);

    assertThat(distant.find(id)).isEqualTo("v2");
  }

  @Test
  void aPutThatASavepointUndoesIsNotCached() {
    TransactionTemplate nested = new TransactionTemplate(transaction.getTransactionManager());
    nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    transaction.executeWithoutResult(
        status ->
            nested.executeWithoutResult(
                savepoint -> {
                  notes.save(id, "v2");
                  savepoint.setRollbackOnly();
                }));

    assertThat(app.cache("notes").get(id)).isNull();
  }

  @Test
  void theOutboxRowIsPartOfTheMethodsOwnTransaction() {
    try (App writer = start("tidemark.outbox=true", "tidemark.kafka=")) {
      Notes own = writer.bean(Notes.class);
      own.find(id);
      new TransactionTemplate(writer.bean(PlatformTransactionManager.class))
          .executeWithoutResult(
              status -> {
                own.update(id, "undone");
                status.setRollbackOnly();
              });
      assertThat(database.count("tidemark.outbox")).isZero();

      own.update(id, "v2");

      assertThat(own.find(id)).isEqualTo("v2");
      assertThat(
              database.run(
                  "SELECT event FROM tidemark.outbox WHERE xmin = (SELECT xmin FROM note WHERE id = "
                      + id
                      + ")"))
          .singleElement()
          .asString()
          .contains("\"notes\"", "\"" + id + "\"");

      writer.catalog().invalidate("outside a transaction");
      assertThat(database.count("tidemark.outbox")).isEqualTo(2);
    }
  }
}
