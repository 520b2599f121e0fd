package io.tidemark.bench.scenario;

import java.util.ArrayDeque;
import java.util.Deque;

/** What a scenario has started, closed in reverse order. */
final class Owned implements AutoCloseable {
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  <T extends AutoCloseable> T add(T resource) {
    resources.push(resource);
    return resource;
  }

  @Override
  public void close() {
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (Exception e) {
        throw new IllegalStateException("could not close a contender", e);
      }
    }
  }
}
