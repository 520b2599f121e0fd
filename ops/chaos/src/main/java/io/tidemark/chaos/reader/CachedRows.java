package io.tidemark.chaos.reader;

import io.tidemark.chaos.workload.Rows;
import io.tidemark.spring.CacheTags;
import io.tidemark.spring.CurrentLoad;
import java.util.concurrent.CompletableFuture;
import org.springframework.cache.annotation.Cacheable;

/** A bean's cached methods, which between them name a row's tag in each way that there is. */
class CachedRows {
  static final String ROWS = "rows" + Rows.ANNOTATED;
  static final String RANKINGS = "rankings" + Rows.ANNOTATED;
  static final String ARCHIVE = "archive" + Rows.ANNOTATED;

  private static final String TAG_OF_ARGUMENT = "pair:#{#p0 / " + Rows.PER_TAG + "}";
  private static final String TAG_OF_RESULT = "pair:#{#result.id / " + Rows.PER_TAG + "}";

  private final Source source;

  CachedRows(Source source) {
    this.source = source;
  }

  @Cacheable(ROWS)
  @CacheTags(TAG_OF_RESULT)
  public Row find(int row) {
    return source.readAndDawdle(row, CurrentLoad.get());
  }

  @Cacheable(cacheNames = ROWS, sync = true)
  public Row findSync(int row) {
    Row found = source.readAndDawdle(row, CurrentLoad.get());
    CurrentLoad.tag(Rows.tagOf(row));
    return found;
  }

  @Cacheable(ROWS)
  @CacheTags(TAG_OF_RESULT)
  public CompletableFuture<Row> findAsync(int row) {
    return source.readAsync(row, CurrentLoad.get());
  }

  @Cacheable(cacheNames = ARCHIVE, sync = true)
  @CacheTags(TAG_OF_ARGUMENT)
  public Row archived(int row) {
    return source.readAndDawdle(row, CurrentLoad.get());
  }

  @Cacheable(RANKINGS)
  public Row ranking(int row) {
    return source.readAndDawdle(row, CurrentLoad.get());
  }
}
