package io.tidemark.acceptance;

import io.tidemark.Invalidation;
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
public abstract class Fixture {
  protected static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final AtomicInteger NUMBER = new AtomicInteger();

  /** Part of {@link #name} and {@link #tag}, and so of every Redis key that they lead to. */
  protected final String marker = "test" + NUMBER.incrementAndGet() + "-";

  protected final String name = marker + "cache";
  protected final String tag = marker + "tag";
  protected final Database database = new Database();

  private final Deque<AutoCloseable> owned = new ArrayDeque<>();

  /** Closed after the test, last first. */
  protected <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  protected Tidemark instance(Region region) {
    return own(region.client().build());
  }

  protected TaggedCache<Integer, Integer> cache(Tidemark instance) {
    return instance.cache(name, Integer.class, Integer.class).build();
  }

  protected Invalidation event() {
    return Invalidation.builder().tags(tag).build();
  }

  protected static void applied(CompletableFuture<Receipt> published, Tidemark... instances) {
    for (Tidemark instance : instances) {
      instance.await(published.join(), PATIENCE);
    }
  }

  protected static List<Integer> keys(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  @AfterEach
  protected void closeOwned() throws Exception {
    while (!owned.isEmpty()) {
      owned.pop().close();
    }
  }
}
