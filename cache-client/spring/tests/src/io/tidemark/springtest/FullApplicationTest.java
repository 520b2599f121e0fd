package io.tidemark.springtest;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.servlet.Filter;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.PageRequest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.support.OpenEntityManagerInViewFilter;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.transaction.support.TransactionTemplate;

/** All of Boot's auto-configuration, with JPA on H2 and Actuator. */
class FullApplicationTest extends TransactionCases {
  private static App app;

  @EnableAutoConfiguration
  static class Everything {}

  @BeforeAll
  static void start() {
    app =
        App.start(new Source(), List.of("tidemark.in-memory=true"), Everything.class, Notes.class);
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  @Override
  App app() {
    return app;
  }

  @Test
  void aChangedEntityIsNotSharedThoughNothingWasFlushed() {
    transaction.executeWithoutResult(
        status -> {
          entities().find(Note.class, id).text = "v2";
          assertThat(readEntity()).isEqualTo("v2");
          status.setRollbackOnly();
        });

    assertThat(readEntity()).isEqualTo("v1");
  }

  @Test
  void aCachedEntityThatACallerChangesIsItsOwn() {
    Supplier<Note> finder = () -> entities().find(Note.class, id);
    for (int i = 0; i < 2; i++) {
      transaction.executeWithoutResult(
          status -> {
            notes.findEntities(id, finder).get(0).text = "v2";
            status.setRollbackOnly();
          });
    }

    assertThat(notes.findEntities(id, finder).get(0).text).isEqualTo("v1");
    assertThat(app.bean(Source.class).reads).hasValue(1);
  }

  @Test
  void aRepositorysInheritedMethodsKeepTheirTagsAndTypes() {
    Drafts drafts = draftsWith("v1");
    drafts.findAll().get(0).text = "changed";
    assertThat(app.cache("drafts").get(SimpleKey.EMPTY)).isNotNull();
    assertThat(drafts.findAll()).extracting(draft -> draft.text).containsExactly("v1");

    drafts.deleteAllInBatch();

    assertThat(drafts.findAll()).isEmpty();
  }

  @Test
  void aPageOfEntitiesIsCachedAndCopied() {
    Drafts drafts = draftsWith("v1");
    drafts.findAll(PageRequest.of(0, 5));
    new JdbcTemplate(app.bean(DataSource.class)).update("UPDATE draft SET text = 'unannounced'");

    drafts.findAll(PageRequest.of(0, 5)).forEach(draft -> draft.text = "changed");

    assertThat(drafts.findAll(PageRequest.of(0, 5)))
        .extracting(draft -> draft.text)
        .containsExactly("v1");
  }

  @Test
  void anEntityThatItsCommitChangesIsNotPutAsItWasBefore() {
    Drafts drafts = draftsWith("v1");

    for (String text : List.of("v2", "v3")) {
      transaction.executeWithoutResult(
          status -> {
            Draft draft = drafts.findById(id).orElseThrow();
            draft.text = text;
            drafts.save(draft);
          });
    }

    assertThat(drafts.findById(id).orElseThrow().version).isEqualTo(2);
  }

  record View(List<Note> notes) {}

  @Test
  void anEntityInsideAnotherValueIsCopiedToo() {
    Cache cache = app.cache("views");
    Callable<View> loader = () -> new View(List.of(entities().find(Note.class, id)));

    cache.get(id, loader).notes().get(0).text = "uncommitted";

    assertThat(cache.get(id, loader).notes().get(0).text).isEqualTo("v1");
  }

  @Test
  void anEntityInAnOpenViewIsAsOldAsItsRequest() throws Exception {
    inRequest(
        () -> {
          entities().find(Note.class, id);
          Caller.start(() -> updateTo("v2") + app.cache("computed").evictIfPresent("entity " + id))
              .result();
          assertThat(readEntity()).isEqualTo("v1");
        });

    inRequest(() -> assertThat(readEntity()).isEqualTo("v2"));
    assertThat(app.cache("computed").get("entity " + id)).isNotNull();
  }

  @Test
  void aPutIsCachedAfterItsCommit() {
    notes.save(id, "v2");

    assertThat(app.cache("notes").get(id, String.class)).isEqualTo("v2");
  }

  @Test
  void aManagerThatIsNoBeanFillsNothingAndStillEvictsAfterItsCommit() {
    var unknown = new TransactionTemplate(new JdbcTransactionManager(app.bean(DataSource.class)));
    unknown.executeWithoutResult(status -> notes.find(id));
    assertThat(app.cache("notes").get(id)).isNull();

    unknown.executeWithoutResult(
        status -> {
          notes.write(id, "v2");
          app.cache("notes").evict(id);
          assertThat(elsewhere()).isEqualTo("v1");
        });
    assertThat(notes.find(id)).isEqualTo("v2");
  }

  @Test
  void theStandardMetersCountHitsAndMisses() {
    Cache cache = app.cache("metered");
    for (int i = 0; i < 3; i++) {
      cache.get("key", () -> "value");
    }

    MeterRegistry meters = app.bean(MeterRegistry.class);
    assertThat(
            meters
                .get("cache.gets")
                .tags("cache", "metered", "result", "hit")
                .functionCounter()
                .count())
        .isEqualTo(2);
    assertThat(
            meters
                .get("cache.gets")
                .tags("cache", "metered", "result", "miss")
                .functionCounter()
                .count())
        .isEqualTo(1);
    assertThat(meters.get("cache.size").tags("name", "metered").gauge().value()).isEqualTo(1);
    assertThat(
            meters
                .get("tidemark.requests")
                .tags("cache", "metered", "result", "l1")
                .functionCounter()
                .count())
        .isEqualTo(2);
  }

  /** By reflection, since Boot 4 has moved the types. */
  @Test
  void actuatorKnowsTheHealthIndicator() {
    Object registry = app.context().getBean("healthContributorRegistry");
    Object indicator = ReflectionTestUtils.invokeMethod(registry, "getContributor", "tidemark");
    Object health = ReflectionTestUtils.invokeMethod(indicator, "health");

    assertThat(health).hasToString("UP {inMemory=true}");
  }

  private Drafts draftsWith(String text) {
    JdbcTemplate database = new JdbcTemplate(app.bean(DataSource.class));
    database.update("DELETE FROM draft");
    database.update("INSERT INTO draft (id, version, text) VALUES (?, 0, ?)", id, text);
    app.cache("drafts").clear();
    return app.bean(Drafts.class);
  }

  private String readEntity() {
    return app.catalog().compute("entity " + id, () -> entities().find(Note.class, id).text);
  }

  private EntityManager entities() {
    return SharedEntityManagerCreator.createSharedEntityManager(
        app.bean(EntityManagerFactory.class));
  }

  private void inRequest(Runnable handler) throws Exception {
    var openInView =
        new OpenEntityManagerInViewFilter() {
          @Override
          protected EntityManagerFactory lookupEntityManagerFactory() {
            return app.bean(EntityManagerFactory.class);
          }
        };
    app.bean(Filter.class)
        .doFilter(
            new MockHttpServletRequest(),
            new MockHttpServletResponse(),
            (request, response) ->
                openInView.doFilter(request, response, (in, out) -> handler.run()));
  }
}
