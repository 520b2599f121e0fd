package io.tidemark.chaos.reader;

import io.tidemark.chaos.workload.Rows;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.springframework.cache.annotation.Cacheable;

/** Cached methods that name no tag, and so have only what they inherit from their part. */
class CachedPages {
  static final String PAGES = "pages" + Rows.ANNOTATED;

  @Cacheable(cacheNames = PAGES, key = "#p0")
  public Row render(int row, IntFunction<Row> part) {
    return part.apply(row);
  }

  @Cacheable(cacheNames = PAGES, key = "#p0", sync = true)
  public CompletableFuture<Row> renderAsync(int row, IntFunction<CompletableFuture<Row>> part) {
    return part.apply(row);
  }
}
