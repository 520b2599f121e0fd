package io.tidemark.spring;

import io.micrometer.core.instrument.MeterRegistry;
import io.tidemark.client.Tidemark;
import org.jspecify.annotations.Nullable;

/** A bean only where there is Micrometer, which so stays out of the other beans' signatures. */
final class MeterBinding {
  private final @Nullable MeterRegistry registry;

  MeterBinding(@Nullable MeterRegistry registry) {
    this.registry = registry;
  }

  void bind(Tidemark.Builder client) {
    if (registry != null) {
      client.metrics(registry);
    }
  }

  void bind(TidemarkCache cache) {
    if (registry != null) {
      new CacheMeters(cache).bindTo(registry);
    }
  }
}
