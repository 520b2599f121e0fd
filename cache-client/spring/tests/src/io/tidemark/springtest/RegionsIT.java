package io.tidemark.springtest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.Receipt;
import io.tidemark.client.Tidemark;
import io.tidemark.junit.TidemarkStack;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.spring.InvalidationFailedException;
import io.tidemark.stack.Hold;
import io.tidemark.stack.LocalStack;
import io.tidemark.stack.TcpProxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.SimpleCacheErrorHandler;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Instances {@code a} and {@code b} share a region, and {@code far} is in the other. */
@TidemarkStack
@Timeout(60)
class RegionsIT {
  private static final Source SOURCE = new Source();
  private static final AtomicInteger IDS = new AtomicInteger(100);
  private static TcpProxy redisOfB;
  private static App a;
  private static App b;
  private static App far;

  private final long id = IDS.incrementAndGet();

  @BeforeAll
  static void start(LocalStack stack) {
    redisOfB = TcpProxy.start(stack.region("eu").redis().nodes().get(0).port());
    a = App.start(SOURCE, List.of());
    b =
        App.start(
            SOURCE,
            List.of(
                "tidemark.redis=" + redisOfB.address(),
                "tidemark.redis-timeout=10s",
                "tidemark.kafka="));
    far = App.start(SOURCE, List.of("tidemark.redis=" + stack.region("us").redis().uri()));
    Stream.of(a, b, far)
        .forEach(app -> Caller.until(() -> !app.bean(Tidemark.class).health().blind()));
  }

  @AfterAll
  static void stop() {
    Stream.of(a, b, far).forEach(App::close);
    redisOfB.close();
  }

  /** Returns once these instances have applied every event that {@code writer} has published. */
  static void catchUp(App writer, App... readers) {
    // Events can go to any partition, and the writer has had its earlier ones back.
    Receipt receipt = writer.bean(InvalidationPublisher.class).invalidateKey("unused", 0).join();
    Stream.of(readers)
        .forEach(app -> app.bean(Tidemark.class).await(receipt, Duration.ofSeconds(20)));
  }

  @BeforeEach
  void write() {
    SOURCE.write(id, "v1");
    SOURCE.reads.set(0);
  }

  @Test
  void valuesComeBackFromRedisAsTheirDeclaredTypes() {
    Product product = SOURCE.write(1, "v1");
    Catalog.Query query = new Catalog.Query("tea", 1);
    for (App app : List.of(a, b)) {
      assertThat(app.catalog().findAll()).containsExactly(product);
      assertThat(app.catalog().search("de", query)).isEqualTo(Map.of("tea", List.of(product)));
      assertThat(app.catalog().findOptional(1)).contains(product);
      assertThat(app.catalog().find(-1)).isNull();
    }
    assertThat(SOURCE.reads).hasValue(4);

    a.catalog().flux(1).blockLast();
    a.catalog().findInTwo(1);
    Caller.until(() -> b.cache("async").get(1L) != null);
    assertThat(b.catalog().flux(1).collectList().block()).containsExactly(product, product);
    assertThat(b.cache("first").get(1L).get()).isEqualTo(product);
    assertThat(SOURCE.reads).hasValue(6);
  }

  @Test
  void aWriterWithoutSpringCanNameACompositeKey() {
    SOURCE.write(1, "v1");
    Catalog.Query query = new Catalog.Query("cake", 2);
    far.catalog().search("de", query);

    Receipt receipt =
        a.bean(InvalidationPublisher.class)
            .invalidateKey("products", "args:[\"de\",{\"Query\":{\"page\":2,\"text\":\"cake\"}}]")
            .join();
    far.bean(Tidemark.class).await(receipt, Duration.ofSeconds(20));

    far.catalog().search("de", query);
    assertThat(SOURCE.reads).hasValue(2);
  }

  @Test
  void instancesOfARegionShareOneLoad() {
    Gate gate = SOURCE.holdNextRead();
    Caller<Product> first = Caller.start(() -> a.catalog().find(id));
    gate.awaitArrival();
    Caller<Product> second;
    try (Hold lease = redisOfB.faults().holdReplyTo("EVAL")) {
      second = Caller.start(() -> b.catalog().find(id));
      lease.awaitHeld();
    }
    gate.open();

    assertThat(second.result()).isEqualTo(first.result());
    assertThat(SOURCE.reads).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tag", "key", "cache"})
  void aValueInvalidatedWhileItLoadsReachesNoLaterReader(String target) {
    Gate gate = SOURCE.holdNextRead();
    Caller<Product> slow = Caller.start(() -> b.catalog().findTagged(id));
    gate.awaitArrival();
    SOURCE.write(id, "v2");
    switch (target) {
      case "tag" -> far.catalog().invalidate("category:7");
      case "key" -> far.catalog().evictTagged(id);
      default -> far.catalog().evictAll();
    }
    catchUp(far, a, b);
    Caller<Product> second = Caller.start(() -> b.catalog().findTagged(id)).untilWaiting();
    gate.open();

    assertThat(slow.result().name()).isEqualTo("v1");
    assertThat(second.result().name()).isEqualTo("v2");
    assertThat(Stream.of(a, b, far))
        .allMatch(app -> app.catalog().findTagged(id).name().equals("v2"));
  }

  @Test
  void norDoesOneFromABackgroundRefresh() {
    Source source = new Source(); // Its own, since background loads can outlast the test.
    source.write(id, "v1");
    try (App app =
        App.start(
            source,
            List.of("tidemark.defaults.ttl=50ms", "tidemark.defaults.stale-while-revalidate=1m"))) {
      app.catalog().findRefreshed(id);
      Gate gate = source.holdNextRead();
      Caller.until(() -> app.catalog().findRefreshed(id) != null && source.reads.get() > 1);
      gate.awaitArrival();
      source.write(id, "v2");
      a.catalog().invalidate("product:" + id);
      catchUp(a, app);
      Caller<Product> second = Caller.start(() -> app.catalog().findRefreshed(id)).untilWaiting();
      gate.open();

      assertThat(second.result().name()).isEqualTo("v2");
      assertThat(app.catalog().findRefreshed(id).name()).isEqualTo("v2");
    }
  }

  @Test
  void aReplyFromRedisThatAnInvalidationOvertookIsNotKept() {
    a.catalog().findTagged(id);
    Caller<Product> slow;
    try (Hold reply = redisOfB.faults().holdReplyToCommand("MGET")) {
      slow = Caller.start(() -> b.catalog().findTagged(id));
      reply.awaitHeld();
      SOURCE.write(id, "v2");
      a.catalog().evictTagged(id);
      catchUp(a, b);
    }
    slow.result();

    assertThat(b.catalog().findTagged(id).name()).isEqualTo("v2");
  }

  @Test
  void anEvictionIsSeenAtOnceAndTheNextLoadIsKept() {
    for (int version = 2; version < 10; version++) {
      String name = "v" + version;
      a.catalog().evict(id, () -> SOURCE.write(id, name));
      assertThat(a.catalog().find(id).name()).isEqualTo(name);
      assertThat(a.catalog().find(id).name()).isEqualTo(name);
    }
    assertThat(SOURCE.reads.get()).isLessThan(16);
  }

  @Test
  void aPutReplacesTheValueInEveryRegion() {
    Stream.of(b, a, far).forEach(app -> app.catalog().find(id));

    a.catalog().save(() -> SOURCE.write(id, "v2"));

    assertThat(a.cache("products").get(id, Product.class).name()).isEqualTo("v2");
    catchUp(a, b, far);
    assertThat(b.catalog().find(id).name()).isEqualTo("v2");
    assertThat(SOURCE.reads).hasValue(2);
    assertThat(far.catalog().find(id).name()).isEqualTo("v2");
  }

  @Test
  void aSlowPutDoesNotReplaceANewerOneFromAnotherRegion() {
    a.catalog().find(id);
    a.catalog()
        .save(
            () -> {
              Product older = SOURCE.write(id, "v2");
              Caller.start(() -> far.catalog().save(() -> SOURCE.write(id, "v3"))).result();
              catchUp(far, a);
              return older;
            });
    catchUp(a, b, far);

    assertThat(Stream.of(a, b, far)).allMatch(app -> app.catalog().find(id).name().equals("v3"));
  }

  @Test
  void anAuditCallsTheMethodBehindAHit() {
    Source source = new Source(); // Its own, since background loads can outlast the test.
    source.write(id, "v1");
    try (App app = App.start(source, List.of("tidemark.defaults.audit=1"))) {
      Supplier<String> body = () -> source.read(id).name();

      Caller.until(
          () -> app.catalog().compute("audited", body).equals("v1") && source.reads.get() > 1);
    }
  }

  @Test
  void withoutKafkaAnEvictionFailsBeforeItsMethodRuns() {
    assertThatThrownBy(() -> b.catalog().evict(id, () -> SOURCE.write(id, "v2")))
        .hasMessageContaining("tidemark.kafka");
    assertThatThrownBy(() -> b.cache("products").clear()).hasMessageContaining("tidemark.kafka");
    assertThat(SOURCE.rows.get(id).name()).isEqualTo("v1");
  }

  static class Tolerant implements CachingConfigurer {
    final List<Object> failed = new CopyOnWriteArrayList<>();

    @Override
    public CacheErrorHandler errorHandler() {
      return new SimpleCacheErrorHandler() {
        @Override
        public void handleCacheEvictError(RuntimeException failure, Cache cache, Object key) {
          failed.add(key);
        }
      };
    }

    @Bean
    PlatformTransactionManager transactions() {
      return new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
    }
  }

  @Test
  void theErrorHandlerHearsOfAnEvictionThatFailsAfterItsCommit(LocalStack stack) {
    try (App app = App.start(SOURCE, List.of("tidemark.eviction-timeout=100ms"), Tolerant.class)) {
      stack.kafka().freeze();
      try {
        new TransactionTemplate(app.bean(PlatformTransactionManager.class))
            .executeWithoutResult(status -> app.catalog().evict(id, () -> {}));
      } finally {
        stack.kafka().thaw();
      }
      assertThat(app.bean(Tolerant.class).failed).containsExactly(id);
    }
  }

  @Test
  void anEntityFromRedisIsCopiedForEachCaller() {
    Note note = new Note();
    note.text = "v1";
    a.cache("entities").get(id, () -> note);

    b.cache("entities").get(id, Note.class).text = "changed";

    assertThat(b.cache("entities").get(id, Note.class).text).isEqualTo("v1");
  }

  @Test
  void withKafkaHungAnEvictionFailsInTimeAndIsStillObeyedHere(LocalStack stack) {
    try (App impatient = App.start(SOURCE, List.of("tidemark.eviction-timeout=100ms"))) {
      impatient.catalog().find(id);
      stack.kafka().freeze();
      try {
        assertThatThrownBy(() -> impatient.catalog().evict(id, () -> SOURCE.write(id, "v2")))
            .isInstanceOf(InvalidationFailedException.class)
            .hasMessageContaining("tidemark.eviction-timeout");
        assertThat(impatient.catalog().find(id).name()).isEqualTo("v2");
      } finally {
        stack.kafka().thaw();
      }
    }
  }
}
