package io.tidemark.bench.scenario;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.Contender;
import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** Callers, each on a thread of its own, spread evenly over four instances. */
final class Herd implements AutoCloseable {
  private static final int INSTANCES = 4;
  private static final int PATIENCE_SECONDS = 60;

  private final int callers;
  private final List<Reader> readers;
  private final ExecutorService threads;

  Herd(Contender contender, CacheSpec spec, Source source, int callers) {
    this.callers = callers;
    readers = Stream.generate(() -> contender.startReader(spec, source)).limit(INSTANCES).toList();
    threads = Executors.newFixedThreadPool(callers);
  }

  /** Lets all callers go at once, and returns what each of them found. */
  <T> List<T> release(Function<Reader, T> caller) {
    Phaser together = new Phaser(callers);
    List<CompletableFuture<T>> calls = new ArrayList<>();
    for (int i = 0; i < callers; i++) {
      Reader reader = readers.get(i % INSTANCES);
      calls.add(
          CompletableFuture.supplyAsync(
              () -> {
                together.arriveAndAwaitAdvance();
                return caller.apply(reader);
              },
              threads));
    }
    try {
      CompletableFuture.allOf(calls.toArray(CompletableFuture[]::new))
          .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
          .join();
    } catch (CompletionException e) {
      throw WrongResultException.orElse(e);
    }
    return calls.stream().map(CompletableFuture::join).toList();
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
