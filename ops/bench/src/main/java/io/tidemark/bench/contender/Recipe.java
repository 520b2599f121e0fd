package io.tidemark.bench.contender;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.ValueScanCursor;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * What teams write for themselves on Lettuce and Caffeine: a set of keys for each tag, a purge by
 * {@code SSCAN} and pipelined {@code UNLINK}, one pub/sub message per key to clear each L1, and a
 * {@code SET NX} lock against stampedes.
 */
public final class Recipe implements Contender {
  static final String CHANNEL = "invalidations";

  private static final ScanArgs PAGE = ScanArgs.Builder.limit(500);
  private static final int PAGES_IN_FLIGHT = 5;

  private final String redisUri;
  private final RedisClient client;
  private final RedisCommands<String, String> redis;

  /** A connection apart, so that the next scan does not queue behind the pages in flight. */
  private final StatefulRedisConnection<String, String> pipeline;

  private final List<RecipeReader> readers = new ArrayList<>();
  private long purgedAt = System.nanoTime();

  public Recipe(String redisUri) {
    this.redisUri = redisUri;
    client = RedisClient.create(redisUri);
    redis = client.connect().sync();
    pipeline = client.connect();
    pipeline.setAutoFlushCommands(false);
  }

  static String index(String tag) {
    return "tag:" + tag;
  }

  @Override
  public String name() {
    return "recipe";
  }

  @Override
  public String redisUri() {
    return redisUri;
  }

  @Override
  public Reader startReader(CacheSpec spec, Source source) {
    RecipeReader reader = new RecipeReader(redisUri, spec, source);
    readers.add(reader);
    return reader;
  }

  @Override
  public void invalidateTag(String tag) {
    Deque<CompletableFuture<?>> inFlight = new ArrayDeque<>();
    for (ScanCursor cursor = ScanCursor.INITIAL; !cursor.isFinished(); ) {
      ValueScanCursor<String> page = redis.sscan(index(tag), cursor, PAGE);
      if (inFlight.size() == PAGES_IN_FLIGHT) {
        inFlight.remove().join();
      }
      if (!page.getValues().isEmpty()) {
        inFlight.add(drop(page.getValues()));
      }
      cursor = page;
    }
    inFlight.forEach(CompletableFuture::join);
    redis.unlink(index(tag));
    purgedAt = System.nanoTime();
    readers.forEach(RecipeReader::catchUp);
  }

  /** Replies come in order, so the last one stands for the page. */
  private CompletableFuture<?> drop(List<String> entries) {
    RedisAsyncCommands<String, String> commands = pipeline.async();
    RedisFuture<Long> last = commands.unlink(entries.toArray(String[]::new));
    for (String entry : entries) {
      last = commands.publish(CHANNEL, entry);
    }
    pipeline.flushCommands();
    return last.toCompletableFuture();
  }

  @Override
  public long awaitPurge() {
    return purgedAt;
  }

  @Override
  public void close() {
    readers.forEach(Reader::close);
    client.shutdown();
  }
}
