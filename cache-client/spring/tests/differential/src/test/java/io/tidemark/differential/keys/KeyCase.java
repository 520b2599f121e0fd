package io.tidemark.differential.keys;

import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Run;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.springframework.cache.interceptor.SimpleKey;

/**
 * Caches under two unequal keys on A, reads them on B, and evicts the first on B. The keys are
 * built anew for each call, and the source tells them apart by {@code equals}.
 */
final class KeyCase<B, K> {
  private final Class<B> bean;
  private final BiFunction<B, K, String> find;
  private final BiConsumer<B, K> evict;
  private Supplier<K> first;
  private Supplier<K> second;
  private Supplier<K> equalToFirst;
  private boolean hasCommonText = true;

  private KeyCase(Class<B> bean, BiFunction<B, K, String> find, BiConsumer<B, K> evict) {
    this.bean = bean;
    this.find = find;
    this.evict = evict;
  }

  static <B, K> KeyCase<B, K> of(
      Class<B> bean, BiFunction<B, K, String> find, BiConsumer<B, K> evict) {
    return new KeyCase<>(bean, find, evict);
  }

  KeyCase<B, K> keys(Supplier<K> first, Supplier<K> second) {
    this.first = first;
    this.second = second;
    equalToFirst = first;
    return this;
  }

  /** Evicts with a key that equals the first, and has been built differently. */
  KeyCase<B, K> evictWith(Supplier<K> equalToFirst) {
    this.equalToFirst = equalToFirst;
    return this;
  }

  /** No text is sure to be the same for equal keys, so the eviction may take other entries too. */
  KeyCase<B, K> withoutCommonText() {
    hasCommonText = false;
    return this;
  }

  void worksAsOnRedis() {
    Differential.SHARED.compareWithRedis(this::play);
  }

  /** {@code RedisCacheManager} refuses these keys, confuses them, or fails to evict them. */
  void worksAsUncached() {
    Differential.SHARED.compareWithUncached(this::play);
  }

  private void play(Run run) {
    run.source.write(identity(first.get()), "first");
    run.source.write(identity(second.get()), "second");
    expect(run, first, "first");
    expect(run, second, "second");
    run.expectLoads("of two keys on two instances", 2);

    run.source.write(identity(equalToFirst.get()), "changed");
    evict.accept(run.b(bean), equalToFirst.get());
    run.hear();
    expect(run, first, "changed");
    run.expectLoads("of the evicted key", 1);
    expect(run, second, "second");
    run.expectLoads("of the key that was not evicted", 0, hasCommonText ? 0 : 1);
  }

  private void expect(Run run, Supplier<K> key, String value) {
    run.expectOnBoth(bean, methods -> find.apply(methods, key.get()), value);
  }

  /**
   * Equal for equal keys. As with Spring's own keys, arrays count by content and null is allowed.
   */
  static Object identity(Object key) {
    return new SimpleKey(new Object[] {key});
  }
}
