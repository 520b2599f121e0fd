package io.tidemark.bench.contender;

import com.github.benmanes.caffeine.cache.Cache;
import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An instance on the {@linkplain Recipe recipe}: one shared connection for reads, plain UTF-8
 * values, and Caffeine as L1, which {@link CacheSpec#mostlyRemote} makes too small to matter.
 */
public final class RecipeReader implements Subscriber, Writer {
  private static final int LOCK_RETRIES = 3;
  private static final Duration LOCK_RETRY_DELAY = Duration.ofMillis(100);
  private static final Duration LOCK_TTL = Duration.ofSeconds(30);

  private final CacheSpec spec;
  private final Source source;
  private final String prefix;
  private final Cache<String, String> local;
  private final RedisClient client;
  private final RedisCommands<String, String> redis;
  private final StatefulRedisPubSubConnection<String, String> subscription;

  /** A connection apart, or other threads' reads would be drawn into a {@code MULTI}. */
  private final StatefulRedisConnection<String, String> transactions;

  private volatile Consumer<String> dropped = key -> {};

  public RecipeReader(String redisUri, CacheSpec spec, Source source) {
    this.spec = spec;
    this.source = source;
    prefix = spec.name() + ":";
    local = CaffeineReader.newCache(spec);
    client = RedisClient.create(redisUri);
    redis = client.connect().sync();
    transactions = client.connect();
    transactions.setAutoFlushCommands(false);
    subscription = client.connectPubSub();
    subscription.addListener(
        new RedisPubSubAdapter<>() {
          @Override
          public void message(String channel, String entry) {
            if (entry.startsWith(prefix)) {
              String key = entry.substring(prefix.length());
              local.invalidate(key);
              dropped.accept(key);
            }
          }
        });
    subscription.sync().subscribe(Recipe.CHANNEL);
  }

  @Override
  public String get(String key) {
    String value = getIfPresent(key);
    return value != null ? value : loadUnderLock(key);
  }

  @Override
  public Map<String, String> getAll(List<String> keys) {
    Map<String, String> values = new HashMap<>(local.getAllPresent(keys));
    String[] entries =
        keys.stream()
            .filter(key -> !values.containsKey(key))
            .map(key -> prefix + key)
            .toArray(String[]::new);
    if (entries.length == 0) {
      return values;
    }
    Map<String, Source.Row> loaded = new HashMap<>();
    for (KeyValue<String, String> entry : redis.mget(entries)) {
      String key = entry.getKey().substring(prefix.length());
      if (entry.hasValue()) {
        local.put(key, entry.getValue());
        values.put(key, entry.getValue());
      } else {
        loaded.put(key, source.read(key));
      }
    }
    store(loaded);
    loaded.forEach((key, row) -> values.put(key, row.value()));
    return values;
  }

  @Override
  public @Nullable String getIfPresent(String key) {
    String value = local.getIfPresent(key);
    if (value == null) {
      value = redis.get(prefix + key);
      if (value != null) {
        local.put(key, value);
      }
    }
    return value;
  }

  /** Both commands go in one flush. Replies come in order, so the second stands for both. */
  @Override
  public CompletableFuture<?> invalidate(String key) {
    synchronized (transactions) {
      var unused = transactions.async().unlink(prefix + key);
      RedisFuture<Long> published = transactions.async().publish(Recipe.CHANNEL, prefix + key);
      transactions.flushCommands();
      return published.toCompletableFuture();
    }
  }

  @Override
  public void onDrop(Consumer<String> listener) {
    dropped = listener;
  }

  /** Returns once the messages published so far are applied: the reply queues behind them. */
  void catchUp() {
    subscription.sync().ping();
  }

  private String loadUnderLock(String key) {
    String lock = "lock:" + prefix + key;
    for (int retries = 0; ; retries++) {
      if (redis.set(lock, "", SetArgs.Builder.nx().px(LOCK_TTL)) != null) {
        try {
          return load(key);
        } finally {
          redis.del(lock);
        }
      }
      if (retries == LOCK_RETRIES) {
        return load(key);
      }
      pause();
      String value = getIfPresent(key);
      if (value != null) {
        return value;
      }
    }
  }

  private String load(String key) {
    Source.Row row = source.read(key);
    store(Map.of(key, row));
    return row.value();
  }

  /** One transaction for each entry, all sent in one flush. */
  private void store(Map<String, Source.Row> rows) {
    List<RedisFuture<?>> commits = new ArrayList<>();
    synchronized (transactions) {
      rows.forEach((key, row) -> commits.add(queueStore(prefix + key, row)));
      transactions.flushCommands();
    }
    commits.forEach(commit -> commit.toCompletableFuture().join());
    rows.forEach((key, row) -> local.put(key, row.value()));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // EXEC answers for the commands before it.
  private RedisFuture<?> queueStore(String entry, Source.Row row) {
    RedisAsyncCommands<String, String> commands = transactions.async();
    commands.multi();
    commands.set(entry, row.value(), SetArgs.Builder.px(spec.ttl()));
    for (String tag : row.tags()) {
      commands.sadd(Recipe.index(tag), entry);
    }
    return commands.exec();
  }

  private static void pause() {
    try {
      Thread.sleep(LOCK_RETRY_DELAY.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted while waiting for a lock");
    }
  }

  @Override
  public void close() {
    client.shutdown();
  }
}
