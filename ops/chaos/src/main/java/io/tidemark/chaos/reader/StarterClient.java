package io.tidemark.chaos.reader;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidemark.Receipt;
import io.tidemark.chaos.history.Journal.Served;
import io.tidemark.chaos.workload.Rows;
import io.tidemark.client.Health;
import io.tidemark.client.Tidemark;
import io.tidemark.spring.TidemarkAutoConfiguration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.MapPropertySource;

/**
 * A Spring application with the starter. It reads the {@linkplain Rows#isAnnotated annotated} rows
 * through cached methods, and the others through the plain client that the starter provides.
 */
final class StarterClient implements Client {
  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  @ImportAutoConfiguration(TidemarkAutoConfiguration.class)
  static class Application {}

  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();
  private final Client plain;
  private final CacheManager caches;
  private final CachedRows rows;
  private final CachedPages pages;

  StarterClient(Plan plan, Source source) {
    MeterRegistry meters = new SimpleMeterRegistry();
    context.getEnvironment().getPropertySources().addFirst(properties(plan));
    context.register(Application.class, CachedRows.class, CachedPages.class);
    context.registerBean(Source.class, () -> source);
    context.registerBean(MeterRegistry.class, () -> meters);
    context.refresh();
    plain = new TidemarkClient(plan, source, context.getBean(Tidemark.class), meters);
    caches = context.getBean(CacheManager.class);
    rows = context.getBean(CachedRows.class);
    pages = context.getBean(CachedPages.class);
  }

  private static MapPropertySource properties(Plan plan) {
    Map<String, Object> properties = new HashMap<>();
    properties.put("tidemark.redis", plan.redis());
    properties.put("tidemark.namespace", plan.namespace());
    properties.put("tidemark.max-staleness", plan.maxStalenessMillis() + "ms");
    properties.put("tidemark.defaults.ttl", plan.ttlMillis() + "ms");
    for (String cache : List.of(CachedRows.ROWS, CachedRows.ARCHIVE, CachedPages.PAGES)) {
      properties.put(
          "tidemark.caches." + cache + ".local-max-entries", plan.localMaxEntries(cache));
    }
    return new MapPropertySource("plan", properties);
  }

  @Override
  public Row get(int row) {
    if (!Rows.isAnnotated(row)) {
      return plain.get(row);
    }
    return switch (Rows.cacheOf(row)) {
      case CachedRows.ARCHIVE -> rows.archived(row);
      case CachedRows.RANKINGS -> rows.ranking(row);
      default -> ThreadLocalRandom.current().nextBoolean() ? rows.find(row) : rows.findSync(row);
    };
  }

  @Override
  public Row getAsync(int row) {
    if (!Rows.isAnnotated(row)) {
      return plain.getAsync(row);
    }
    return hasFuture(row) ? rows.findAsync(row).join() : get(row);
  }

  @Override
  public Row getNested(int row) {
    if (!Rows.isAnnotated(row)) {
      return plain.getNested(row);
    }
    int form = ThreadLocalRandom.current().nextInt(3);
    return form == 0 && hasFuture(row)
        ? pages.renderAsync(row, rows::findAsync).join()
        : pages.render(row, form == 1 ? this::getOnANewThread : this::get);
  }

  private Row getOnANewThread(int row) {
    return CompletableFuture.supplyAsync(() -> get(row), task -> new Thread(task).start()).join();
  }

  private static boolean hasFuture(int row) {
    return Rows.cacheOf(row).equals(CachedRows.ROWS);
  }

  /** Not for annotated rows. */
  @Override
  public Map<Integer, Row> getAll(List<Integer> some) {
    return plain.getAll(some);
  }

  @Override
  public @Nullable Row getIfPresent(int row) {
    return Rows.isAnnotated(row)
        ? requireNonNull(caches.getCache(Rows.cacheOf(row))).get(row, Row.class)
        : plain.getIfPresent(row);
  }

  @Override
  public void getUnique(String key) {
    plain.getUnique(key);
  }

  @Override
  public CompletableFuture<Void> await(Receipt receipt) {
    return plain.await(receipt);
  }

  @Override
  public @Nullable Health health() {
    return plain.health();
  }

  @Override
  public Served served() {
    return plain.served();
  }

  @Override
  public void close() {
    context.close();
  }
}
