package io.tidemark.bench.scenario;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.tidemark.bench.report.Standings;
import io.tidemark.client.BulkLoad;
import io.tidemark.client.Load;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One cache for {@link Operations}, called in the blocking or the asynchronous way and checked. */
final class Workload<V> {
  private static final AtomicInteger CACHES = new AtomicInteger();

  /** What every key's value is, and how many tags it has. */
  record Shape<V>(Class<V> type, V value, int tags) {
    static Shape<String> text(int bytes, int tags) {
      return new Shape<>(String.class, "x".repeat(bytes), tags);
    }

    static Shape<Order> json(int lines) {
      List<Line> all =
          IntStream.range(0, lines).mapToObj(i -> new Line("sku-" + i, i, 995)).toList();
      return new Shape<>(Order.class, new Order(42, "customer-7", all), 3);
    }
  }

  record Order(long id, String customer, List<Line> lines) {}

  record Line(String sku, int quantity, long cents) {}

  private final TaggedCache<Integer, V> cache;
  private final boolean async;
  private final boolean local;
  private final V value;
  private final List<String> tags;
  private final LongAdder loads = new LongAdder();
  private int next;

  /** Without {@code local} there is no L1, so every hit is from Redis. */
  Workload(Tidemark tidemark, boolean async, Shape<V> shape, boolean local) {
    var builder = tidemark.cache("cache" + CACHES.incrementAndGet(), Integer.class, shape.type);
    this.cache = (local ? builder : builder.localMaxEntries(0)).build();
    this.async = async;
    this.local = local;
    this.value = shape.value;
    this.tags = IntStream.range(0, shape.tags).mapToObj(i -> "tag:" + i).toList();
  }

  Runnable getHit() {
    Integer key = cached(1).get(0);
    return () -> checkHit(get(key));
  }

  Runnable getIfPresentHit() {
    Integer key = cached(1).get(0);
    return () -> checkHit(getIfPresent(key));
  }

  Runnable getAllHit(int count) {
    List<Integer> keys = cached(count);
    return () -> {
      Map<Integer, V> values = getAll(keys);
      keys.forEach(key -> checkHit(values.get(key)));
    };
  }

  Runnable getIfPresentMiss() {
    return () -> check(getIfPresent(next++) == null, "had a value that was never loaded");
  }

  Runnable getMiss() {
    return () -> {
      check(value.equals(get(next++)), "gave a wrong value");
      checkLoads();
    };
  }

  Runnable getAllMiss(int count) {
    return () -> cached(count);
  }

  Runnable warm(int count) {
    return () -> {
      cache.warm(newKeys(count), this::loadAll, done -> {});
      checkLoads();
    };
  }

  Runnable put() {
    return () -> {
      check(value.equals(cache.put(next++, this::load)), "gave a wrong value");
      checkLoads();
    };
  }

  private List<Integer> cached(int count) {
    List<Integer> keys = newKeys(count);
    Map<Integer, V> values = getAll(keys);
    keys.forEach(key -> check(value.equals(values.get(key)), "gave a wrong value"));
    checkLoads();
    return keys;
  }

  private List<Integer> newKeys(int count) {
    next += count;
    return IntStream.range(next - count, next).boxed().toList();
  }

  private @Nullable V get(Integer key) {
    return async
        ? cache.getAsync(key, (id, load) -> completedFuture(load(id, load))).join()
        : cache.get(key, this::load);
  }

  private @Nullable V getIfPresent(Integer key) {
    return async ? cache.getIfPresentAsync(key).join() : cache.getIfPresent(key);
  }

  private Map<Integer, V> getAll(List<Integer> keys) {
    return async
        ? cache.getAllAsync(keys, (ids, load) -> completedFuture(loadAll(ids, load))).join()
        : cache.getAll(keys, this::loadAll);
  }

  private V load(Integer unusedKey, Load load) {
    loads.increment();
    load.tag(tags);
    return value;
  }

  private Map<Integer, V> loadAll(Set<Integer> keys, BulkLoad<Integer> load) {
    return keys.stream().collect(Collectors.toMap(key -> key, key -> load(key, load.of(key))));
  }

  /** L1 holds the loader's own object, and Redis gives a copy. */
  @SuppressWarnings("ReferenceEquality")
  private void checkHit(@Nullable V found) {
    check(value.equals(found), "gave a wrong value");
    check((found == value) == local, "answered from the wrong level");
    checkLoads();
  }

  private void checkLoads() {
    check(loads.sum() == next, "did not load each key once");
  }

  static void check(boolean right, String fault) {
    if (!right) {
      throw new WrongResultException(Standings.OURS, fault);
    }
  }
}
