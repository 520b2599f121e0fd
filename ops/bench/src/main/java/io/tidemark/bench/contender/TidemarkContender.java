package io.tidemark.bench.contender;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.SslOptions;
import io.tidemark.Namespace;
import io.tidemark.Receipt;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.LogKeys;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.redis.LogReader;
import io.tidemark.redis.RedisAddress;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.RedisLogReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

/** Tidemark, with default settings and every guarantee on. */
public final class TidemarkContender implements Contender {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final String redis;
  private final InvalidationPublisher publisher;
  private final RedisLink link;
  private final LogReader log;
  private final List<TidemarkReader> readers = new ArrayList<>();

  public TidemarkContender(Servers servers) {
    redis = servers.tidemarkRedis();
    publisher = servers.newPublisher();
    link = new RedisLink(RedisAddress.parse(redis), SslOptions.create(), PATIENCE);
    link.connect();
    log = new RedisLogReader(link, new LogKeys(new Namespace(Servers.NAMESPACE)));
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
    return awaitNewestFrame(Head::purged);
  }

  /** Also waits for what only a sweep removes. */
  public void awaitSweep() throws InterruptedException {
    awaitNewestFrame(Head::cleared);
  }

  /** The age of the oldest event that may still be waiting in Kafka, or for the purge. */
  public Duration purgeLag() {
    Head head = head();
    return Duration.ofNanos(TimeUnit.MICROSECONDS.toNanos(head.time() - head.purged()));
  }

  private Head head() {
    return requireNonNull(log.head());
  }

  private long awaitNewestFrame(ToLongFunction<Head> progress) throws InterruptedException {
    long seq = head().seq();
    long started = System.nanoTime();
    while (progress.applyAsLong(head()) < seq) {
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
