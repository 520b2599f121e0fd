package io.tidemark.acceptance.reads;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidemark.client.Tidemark;

/** An instance with a registry of its own. */
record Metered(Tidemark tidemark, MeterRegistry meters) implements AutoCloseable {
  static Metered of(Tidemark.Builder builder) {
    MeterRegistry meters = new SimpleMeterRegistry();
    return new Metered(builder.metrics(meters).build(), meters);
  }

  long requests(String result) {
    return (long) meters.get("tidemark.requests").tag("result", result).functionCounter().count();
  }

  long incidents(String kind) {
    return (long) meters.get("tidemark.incidents").tag("kind", kind).functionCounter().count();
  }

  long redisFailures() {
    return (long) meters.get("tidemark.redis.failures").functionCounter().count();
  }

  double gauge(String name) {
    return meters.get(name).gauge().value();
  }

  @Override
  public void close() {
    tidemark.close();
  }
}
