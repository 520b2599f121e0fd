package io.tidemark.acceptance;

import io.tidemark.Receipt;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

/** What most tests start with: a source, and a cache name and tag that no other test uses. */
abstract class Fixture {
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final AtomicInteger NUMBER = new AtomicInteger();

  /** Part of {@link #name} and {@link #tag}, and so of every Redis key that they lead to. */
  final String marker = "test" + NUMBER.incrementAndGet() + "-";

  final String name = marker + "cache";
  final String tag = marker + "tag";
  final Database database = new Database();

  private final Deque<AutoCloseable> owned = new ArrayDeque<>();

  /** Closed after the test, last first. */
  <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  Tidemark instance(Region region) {
    return own(region.client().build());
  }

  TaggedCache<Integer, Integer> cache(Tidemark instance) {
    return instance.cache(name, Integer.class, Integer.class).build();
  }

  static void applied(CompletableFuture<Receipt> published, Tidemark... instances) {
    for (Tidemark instance : instances) {
      instance.await(published.join(), PATIENCE);
    }
  }

  static List<Integer> keys(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  @AfterEach
  void closeOwned() throws Exception {
    while (!owned.isEmpty()) {
      owned.pop().close();
    }
  }
}
