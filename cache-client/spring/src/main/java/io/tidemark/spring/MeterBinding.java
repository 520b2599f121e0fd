package io.tidemark.spring;

import io.micrometer.core.instrument.MeterRegistry;
import io.tidemark.client.Tidemark;
import org.springframework.beans.factory.ObjectProvider;

/** A bean only where there is Micrometer, which so stays out of the other beans' signatures. */
final class MeterBinding {
  private final ObjectProvider<MeterRegistry> registry;

  MeterBinding(ObjectProvider<MeterRegistry> registry) {
    this.registry = registry;
  }

  void bind(Tidemark.Builder client) {
    registry.ifUnique(client::metrics);
  }

  void bind(TidemarkCache cache) {
    registry.ifUnique(new CacheMeters(cache)::bindTo);
  }
}
