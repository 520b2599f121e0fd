package io.tidemark.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ResourcesTest extends WithoutRedis {
  private static final int MIB = 1 << 20;

  @Test
  void localCacheIsBoundedByCount() {
    assertThat(kept(blobs().localMaxEntries(10), 100, 1)).isEqualTo(10);
    assertThat(kept(blobs().localMaxEntries(0), 100, 1)).isZero();
  }

  @Test
  void localCacheIsBoundedByBytesAndByDefault() {
    assertThat(kept(blobs().localMaxBytes(100_000), 100, 10_000)).isBetween(5L, 10L);
    assertThat(kept(blobs(), 64, MIB)).isBetween(16L, 32L);
  }

  private CacheBuilder<Integer, byte[]> blobs() {
    return tidemark.cache("blobs", Integer.class, byte[].class);
  }

  private static long kept(CacheBuilder<Integer, byte[]> options, int count, int bytes) {
    var cache = options.build();
    byte[] value = new byte[bytes];
    keys(count).forEach(key -> assertThat(cache.get(key, (k, load) -> value)).isSameAs(value));
    return keys(count).stream().filter(key -> cache.getIfPresent(key) != null).count();
  }

  @Test
  void hitInL1AllocatesNothing() {
    try (Tidemark unmetered = builder().build()) {
      var cache = unmetered.cache("numbers", Integer.class, Integer.class).build();
      var loader = counting("tag");
      var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
      int hits = 200_000;
      cache.get(1, loader);
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int hit = 0; hit < hits; hit++) {
        cache.get(1, loader);
      }
      // The smallest object has 16 bytes.
      assertThat((threads.getCurrentThreadAllocatedBytes() - before) / hits).isLessThan(8);
    }
  }

  @Test
  void closeEndsReadsInFlightAndRefusesNewOnes() throws Exception {
    var cache = cache().maxConcurrentLoads(2).build();
    cache.get(0, counting());
    Gate gate = new Gate();
    var loading = call(() -> cache.get(1, counting(gate)));
    gate.awaitArrival();
    var waiting = call(() -> cache.get(1, counting())).untilWaiting();
    var pending = cache.getAsync(2, (key, load) -> new CompletableFuture<>());
    tidemark.close();

    assertThat(loading.failure()).hasMessageContaining("closed");
    assertThat(waiting.failure()).hasMessageContaining("closed");
    assertThatThrownBy(pending::join).hasMessageContaining("closed");
    assertThatThrownBy(() -> cache.get(0, counting())).hasMessageContaining("closed");
    assertThatThrownBy(() -> cache().build()).hasMessageContaining("closed");
    assertThat(meters.getMeters()).isEmpty();
  }

  @Test
  void requestsAndLoadsAreCountedByResult() throws Exception {
    var cache = cache().staleIfError(MINUTE).build();
    cache.get(1, counting());
    keys(3).forEach(hit -> cache.get(1, counting()));
    cache.getIfPresent(2);
    assertThatThrownBy(() -> cache.get(2, failing(new IOException())));
    advanceSeconds(61);
    cache.get(1, failing(new IOException()));

    assertThat(meters.get("tidemark.requests").tag("cache", "numbers").functionCounters())
        .extracting(counter -> counter.getId().getTag("result") + "=" + (int) counter.count())
        .containsExactlyInAnyOrder("l1=3", "l2=0", "load=1", "stale=1", "miss=1", "failure=1");
    assertThat(meters.get("tidemark.loads").tag("outcome", "success").timer().count()).isEqualTo(1);
    assertThat(meters.get("tidemark.loads").tag("outcome", "failure").timer().count()).isEqualTo(2);
    assertThat(meters.getMeters()).allMatch(meter -> meter.getId().getDescription() != null);
  }

  @Test
  void hotKeysAreFoundAmongManyAndAtMostTenAreReported() {
    HotKeys<Object> hot = new HotKeys<>();
    for (int request = 0; request < 1_000_000; request++) {
      hot.offer(request % 4 == 0 ? "hot" : request % 4 == 1 ? "warm" + request % 100 : request);
    }
    var top = hot.drain();
    assertThat(top).hasSize(10);
    assertThat(top.get(0).getKey()).isEqualTo("hot");
    assertThat(top.get(0).getValue()).isBetween(200_000L, 300_000L);
    assertThat(hot.drain()).isEmpty();
  }

  @Test
  void hotKeysBecomeGaugesThatHaveTheirTextOnlyOnRequestAndThatCloseRemoves() {
    var shown = cache("shown").showKeys().build();
    var secret = cache("secret").build();
    until(
        () -> {
          keys(1000).forEach(hit -> shown.get(42, counting()));
          keys(1000).forEach(hit -> secret.get(4711, counting()));
          return meters.find("tidemark.hot.key.rate").gauges().size() == 2;
        });
    assertThat(meters.find("tidemark.hot.key.rate").gauges())
        .extracting(gauge -> gauge.getId().getTag("cache") + " " + gauge.getId().getTag("key"))
        .containsExactlyInAnyOrder("shown 42", "secret #1");
    tidemark.close();
    assertThat(meters.getMeters()).isEmpty();
  }

  @Test
  void healthNamesALoopThatIsNotRunning() {
    assertThat(tidemark.health().problem()).isNull();

    tidemark.instance().timers.close();

    assertThat(tidemark.health().problem()).contains("timer thread");
  }

  @Test
  void clientWorksWithoutMicrometer() throws Exception {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty() && !entry.contains("micrometer")) {
        path.add(Path.of(entry).toUri().toURL());
      }
    }
    try (var loader =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      assertThatThrownBy(() -> loader.loadClass(MeterRegistry.class.getName()))
          .isInstanceOf(ClassNotFoundException.class);
      Class<?> service = loader.loadClass(Service.class.getName());
      Thread.currentThread().setContextClassLoader(loader);
      assertThat(service.getMethod("run", String.class).invoke(null, redis())).isEqualTo("first");
    }
  }

  public static final class Service {
    private Service() {}

    public static String run(String redis) {
      try (Tidemark tidemark = Tidemark.builder().redis(redis).namespace("shop").build()) {
        var cache = tidemark.cache("texts", Integer.class, String.class).build();
        cache.get(1, (key, load) -> "first");
        cache.getIfPresentAsync(2).join();
        return cache.get(1, (key, load) -> "second");
      }
    }
  }
}
