package io.tidemark.chaos.reader;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.groupingBy;

import io.tidemark.Namespace;
import io.tidemark.chaos.history.Journal;
import io.tidemark.chaos.workload.Database;
import io.tidemark.chaos.workload.Rows;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One client, and the threads that read through it. */
final class Instance {
  private static final int READER_THREADS = 3;
  private static final int HOT_READS_PER_ROUND = 600;
  private static final int BULK_ROWS = 6;
  private static final int BATCH_ROWS = 250;

  /** After each round, so that the readers leave the servers some of a small machine. */
  private static final long REST = MILLISECONDS.toNanos(2);

  private final Plan plan;
  private final Database database;
  private final Source source;
  private final Client client;
  private final Promises promises;
  private final List<Caller> callers = new ArrayList<>();
  private final List<CompletableFuture<Void>> threads = new ArrayList<>();
  private volatile boolean stopped;

  Instance(Plan plan) {
    this.plan = plan;
    database = new Database(Path.of(plan.database()));
    source = new Source(database, plan.replicaLagMillis());
    client =
        switch (plan.subject()) {
          case TIDEMARK ->
              plan.starter() ? new StarterClient(plan, source) : TidemarkClient.open(plan, source);
          case RECIPE -> new RecipeClient(plan, source);
        };
    promises = new Promises(client, database, new Namespace(plan.namespace()));
    promises.askHealth();
  }

  Plan plan() {
    return plan;
  }

  Status status() {
    return promises.askHealth();
  }

  void readEvery(boolean audit, Rows... kinds) {
    Caller caller = newCaller(audit);
    for (List<Integer> rows : Rows.of(kinds).stream().collect(groupingBy(Rows::cacheOf)).values()) {
      for (int from = 0; from < rows.size(); from += BATCH_ROWS) {
        readAll(caller, rows.subList(from, Math.min(rows.size(), from + BATCH_ROWS)));
      }
    }
  }

  /** Spring has no bulk read, and G5 must not time a series of calls as one. */
  private void readAll(Caller caller, List<Integer> rows) {
    if (plan.starter() && Rows.isAnnotated(rows.get(0))) {
      rows.forEach(row -> caller.read(row, client::get));
    } else {
      caller.readAll(rows, client);
    }
  }

  void auditPages(List<Integer> rows) {
    Caller caller = newCaller(true);
    for (int row : rows) {
      caller.read(row, client::getNested);
      caller.read(row, client::get);
    }
  }

  /** Reads what is cached of these rows without loading any, and returns how many that is. */
  int readCached(boolean audit, List<Integer> rows) {
    Caller caller = newCaller(audit);
    return (int) rows.stream().filter(row -> caller.read(row, client::getIfPresent)).count();
  }

  void startReading() {
    SplittableRandom seeds = new SplittableRandom(plan.seed());
    for (int i = 0; i < READER_THREADS; i++) {
      Caller caller = newCaller(false);
      SplittableRandom random = seeds.split();
      repeat("reader-" + i, () -> readRound(caller, random));
    }
    SlowReads slow = new SlowReads(database);
    for (int i = 0; i < SlowReads.THREADS; i++) {
      Caller caller = newCaller(false);
      SplittableRandom random = seeds.split();
      repeat("slow-" + i, () -> readSlow(slow.next(), caller, random));
    }
    Caller prober = newCaller(false);
    List<Integer> probes = Rows.of(Rows.PROBE);
    repeat("probe", () -> probes.forEach(row -> prober.read(row, client::get)));
    repeat(
        "promises",
        () -> {
          slow.watch();
          promises.askHealth();
          if (plan.awaits()) {
            promises.awaitNewReceipts();
          }
        });
  }

  /** Keys are the instance's name and a count from 0, so that a writer can name them too. */
  void startReadingUniqueKeys() {
    Caller caller = newCaller(false);
    AtomicLong count = new AtomicLong();
    repeat(
        "unique",
        () -> {
          try {
            client.getUnique(plan.instance() + ":" + count.getAndIncrement());
          } catch (RuntimeException e) {
            caller.failed(e);
          }
        });
  }

  private void readRound(Caller caller, SplittableRandom random) {
    int row =
        switch (random.nextInt(8)) {
          case 0 -> Rows.RANKING.any(random);
          case 1 -> Rows.HOT.any(random);
          case 2, 3, 4 -> database.contested();
          default -> Rows.WARM.any(random);
        };
    switch (random.nextInt(5)) {
      case 0 -> caller.read(row, client::getAsync);
      case 1 -> caller.read(row, client::getNested);
      case 2 -> caller.read(row, client::getIfPresent);
      case 3 -> readAll(caller, withOthersOfItsKind(row, random));
      default -> caller.read(row, client::get);
    }
    IntFunction<@Nullable Row> get = client::get;
    for (int i = 0; i < HOT_READS_PER_ROUND && !stopped; i++) {
      caller.read(Rows.HOT.any(random), get);
    }
  }

  private void readSlow(@Nullable Integer row, Caller caller, SplittableRandom random) {
    if (row != null) {
      switch (random.nextInt(4)) {
        case 0 -> caller.read(row, client::getAsync);
        case 1 -> caller.read(row, client::getNested);
        case 2 -> readAll(caller, List.of(row));
        default -> caller.read(row, client::get);
      }
    }
  }

  private static List<Integer> withOthersOfItsKind(int row, SplittableRandom random) {
    List<Integer> rows = new ArrayList<>(List.of(row));
    while (rows.size() < BULK_ROWS) {
      int other = Rows.kindOf(row).any(random);
      if (!rows.contains(other) && Rows.cacheOf(other).equals(Rows.cacheOf(row))) {
        rows.add(other);
      }
    }
    return rows;
  }

  private void repeat(String name, Runnable round) {
    Runnable rounds =
        () -> {
          while (!stopped) {
            round.run();
            LockSupport.parkNanos(REST);
          }
        };
    threads.add(CompletableFuture.runAsync(rounds, task -> new Thread(task, name).start()));
  }

  private Caller newCaller(boolean audit) {
    Caller caller = new Caller(audit);
    callers.add(caller);
    return caller;
  }

  /** Throws if a thread has died, since its silence would pass for good behaviour. */
  void stopReading() {
    stopped = true;
    threads.forEach(CompletableFuture::join);
  }

  Journal close() {
    stopReading();
    try (client) {
      return new Journal(
          plan.instance(),
          fromCallers(Caller::reads),
          promises.awaits(),
          promises.claims(),
          fromCallers(caller -> caller.failures),
          fromCallers(caller -> caller.slowReads),
          source.loadsOfHotRows(),
          client.served());
    }
  }

  private <T> List<T> fromCallers(Function<Caller, List<T>> part) {
    return callers.stream().flatMap(caller -> part.apply(caller).stream()).toList();
  }
}
