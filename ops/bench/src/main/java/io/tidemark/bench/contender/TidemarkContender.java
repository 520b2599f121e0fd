package io.tidemark.bench.contender;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.SslOptions;
import io.tidemark.Namespace;
import io.tidemark.Receipt;
import io.tidemark.protocol.LogKeys;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.redis.LogReader;
import io.tidemark.redis.RedisAddress;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.RedisLogReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Tidemark, with default settings and every guarantee on. */
public final class TidemarkContender implements Contender {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final String redis;
  private final InvalidationPublisher publisher;
  private final RedisLink link;
  private final List<TidemarkReader> readers = new ArrayList<>();

  public TidemarkContender(Servers servers) {
    redis = servers.tidemarkRedis();
    publisher = servers.newPublisher();
    link = new RedisLink(RedisAddress.parse(redis), SslOptions.create(), PATIENCE);
    link.connect();
  }

  @Override
  public String name() {
    return "Tidemark";
  }

  @Override
  public String redisUri() {
    return redis;
  }

  @Override
  public Reader startReader(CacheSpec spec, Source source) {
    TidemarkReader reader = new TidemarkReader(redis, spec, source);
    readers.add(reader);
    return reader;
  }

  @Override
  public void invalidateTag(String tag) {
    Receipt receipt = publisher.invalidateTags(tag).join();
    for (TidemarkReader reader : readers) {
      reader.tidemark().await(receipt, PATIENCE);
    }
  }

  @Override
  public long awaitPurge() throws InterruptedException {
    LogReader log = new RedisLogReader(link, new LogKeys(new Namespace(Servers.NAMESPACE)));
    long seq = requireNonNull(log.head()).seq();
    long started = System.nanoTime();
    while (requireNonNull(log.head()).purged() < seq) {
      if (System.nanoTime() - started > PATIENCE.toNanos()) {
        throw new IllegalStateException("the purge did not end within " + PATIENCE);
      }
      Thread.sleep(20);
    }
    return System.nanoTime();
  }

  @Override
  public void close() {
    readers.forEach(Reader::close);
    link.close();
    publisher.close();
  }
}
