package io.tidemark.bench.scenario;

import static io.tidemark.bench.contender.Subject.JETCACHE;
import static io.tidemark.bench.contender.Subject.RECIPE;
import static io.tidemark.bench.contender.Subject.REDISSON;
import static io.tidemark.bench.contender.Subject.SPRING;
import static io.tidemark.bench.contender.Subject.TIDEMARK;
import static io.tidemark.bench.report.Report.number;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.Subject;
import io.tidemark.bench.contender.TidemarkContender;
import io.tidemark.bench.contender.Writer;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.report.Samples;
import io.tidemark.bench.report.Standings;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rate of events that each name one new key, from a writer that keeps 5,000 in flight. The
 * clock stops once another instance has applied the last, and Redis is purged. Tidemark's writer
 * also pauses whenever the purge falls behind, so its figure is a rate that can be kept up.
 *
 * <p>No Redis could hold all those keys, so only a few are cached. That favours Redisson, which
 * sends no message for an absent key. Spring has no L1 to send one to. Only the quickest peer in a
 * short trial runs for the whole time.
 */
public final class InvalidationRate implements Scenario {
  private static final int IN_FLIGHT = 5_000;
  private static final int CACHED = 5_000;
  private static final int CACHED_EVERY = 20;
  private static final int BYSTANDERS = 200;
  private static final int WARM_UP_BURSTS = 8;
  private static final Duration TRIAL = Duration.ofSeconds(4);
  private static final Duration MOST_PURGE_LAG = Duration.ofSeconds(3);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final List<Subject> PEERS = List.of(RECIPE, JETCACHE, REDISSON, SPRING);

  private final Effort effort;

  public InvalidationRate(Effort effort) {
    this.effort = effort;
  }

  @Override
  public String name() {
    return "invalidation-rate";
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) throws InterruptedException {
    Map<Subject, Double> rates = new EnumMap<>(Subject.class);
    for (Subject peer : effort.everyPeer() ? PEERS : List.of(RECIPE)) {
      rates.put(peer, measure(peer, servers, TRIAL, progress));
    }
    Subject best = Collections.max(rates.keySet(), Comparator.comparing(rates::get));
    // Tidemark last, since its ledger goes on with the flood for long afterwards.
    for (Subject subject : List.of(best, TIDEMARK)) {
      rates.put(subject, measure(subject, servers, effort.millis(60_000, 8_000), progress));
    }
    Standings standings = new Standings();
    rates.forEach(standings::add);
    return List.of(standings.rate(name(), "events/s", PEERS).ratioAtLeast(3));
  }

  private static double measure(
      Subject subject, Servers servers, Duration time, Consumer<String> progress)
      throws InterruptedException {
    try (Turn turn = new Turn(subject, servers)) {
      turn.warmUp();
      Outcome outcome = turn.flood(time);
      progress.accept(
          "%s: %s a second over %d s (seconds from %s to %s sent), done %s s after the last"
              .formatted(
                  subject,
                  number(outcome.rate),
                  time.toSeconds(),
                  number(outcome.seconds.percentile(1)),
                  number(outcome.seconds.max()),
                  number(outcome.tailSeconds)));
      return outcome.rate;
    }
  }

  private record Outcome(double rate, Samples seconds, double tailSeconds) {}

  private static final class Turn implements AutoCloseable {
    private final Owned owned = new Owned();
    private final Subject subject;
    private final String redis;
    private final CacheSpec spec;
    private final @Nullable TidemarkContender ours;
    private final Reader reader;
    private final Writer writer;
    private int nextCached;
    private long nextUncached = 100_000_000;

    Turn(Subject subject, Servers servers) {
      this.subject = subject;
      redis = subject.redis(servers);
      spec = CacheSpec.lasting(subject.cacheName(), 4 * CACHED);
      ours = subject == TIDEMARK ? owned.add(new TidemarkContender(servers)) : null;
      reader =
          ours != null
              ? ours.startReader(spec, new Catalog())
              : owned.add(subject.startReader(redis, spec, new Catalog()));
      writer = owned.add(subject.startWriter(servers, spec));
    }

    void warmUp() throws InterruptedException {
      WarmUp.repeat(
          WARM_UP_BURSTS,
          () -> {
            Flood flood = new Flood(IN_FLIGHT);
            for (int i = 0; i < 2 * IN_FLIGHT; i++) {
              flood.add(writer.invalidate(Long.toString(nextUncached++)));
            }
            flood.drain();
          });
      flood(TRIAL);
    }

    Outcome flood(Duration time) throws InterruptedException {
      List<String> cached = cache(CACHED);
      List<String> bystanders = cache(BYSTANDERS);
      String last = cache(1).get(0);
      Flood flood = new Flood(IN_FLIGHT);
      Samples seconds = new Samples();
      int named = 0;
      long sent = 0;
      long started = System.nanoTime();
      for (long second = 1; second <= time.toSeconds(); second++) {
        long before = sent;
        while (System.nanoTime() - started < TimeUnit.SECONDS.toNanos(second)) {
          if (ours != null && ours.purgeLag().compareTo(MOST_PURGE_LAG) > 0) {
            Thread.sleep(10);
            continue;
          }
          for (int i = 0; i < IN_FLIGHT; i++, sent++) {
            boolean hit = i % CACHED_EVERY == 0 && named < CACHED;
            flood.add(writer.invalidate(hit ? cached.get(named++) : Long.toString(nextUncached++)));
          }
        }
        seconds.add((double) (sent - before));
      }
      long stopped = System.nanoTime();
      flood.drain();
      finishWith(last);
      Outcome outcome =
          new Outcome(
              (double) sent / Time.secondsSince(started), seconds, Time.secondsSince(stopped));
      cached.subList(0, named).forEach(key -> Catalog.checkGone(subject, reader, key));
      // Or a contender could keep up by dropping everything.
      Catalog.checkInRedis(subject, redis, spec, bystanders);
      return outcome;
    }

    private List<String> cache(int count) {
      List<String> keys = Catalog.keys(nextCached, count);
      nextCached += count;
      Catalog.fill(subject, reader, keys);
      return keys;
    }

    /** Events arrive in order, so the last stands for them all. */
    private void finishWith(String key) throws InterruptedException {
      writer.invalidate(key).join();
      if (ours != null) {
        ours.invalidateTag("last");
        ours.awaitPurge();
      }
      long started = System.nanoTime();
      while (reader.getIfPresent(key) != null && System.nanoTime() - started < PATIENCE.toNanos()) {
        Thread.sleep(1);
      }
      Catalog.checkGone(subject, reader, key);
    }

    @Override
    public void close() {
      owned.close();
    }
  }
}
