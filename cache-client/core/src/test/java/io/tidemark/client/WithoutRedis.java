package io.tidemark.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidemark.Invalidation;
import io.tidemark.Namespace;
import io.tidemark.Publisher;
import io.tidemark.Receipt;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/**
 * An instance that works from L1 alone, on a clock that the test advances. Its Redis refuses
 * connections, and its Kafka never acknowledges.
 */
@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class WithoutRedis {
  static final Duration MINUTE = Duration.ofMinutes(1);

  /** A call on a thread of its own. */
  record Call<T>(Thread thread, CompletableFuture<T> outcome) {
    Call<T> untilWaiting() {
      until(() -> outcome.isDone() || thread.getState() == Thread.State.WAITING);
      return this;
    }

    T result() {
      return outcome.join();
    }

    Throwable failure() {
      return outcome.handle((value, failure) -> failure).join();
    }
  }

  /** A place where a thread stops until the test lets it go on. */
  static final class Gate {
    private final CountDownLatch reached = new CountDownLatch(1);
    private final CountDownLatch opened = new CountDownLatch(1);

    void pass() throws InterruptedException {
      reached.countDown();
      opened.await();
    }

    void awaitArrival() throws InterruptedException {
      reached.await();
    }

    void open() {
      opened.countDown();
    }
  }

  private static final class Unacknowledged implements Publisher {
    @Override
    public Namespace namespace() {
      return new Namespace("shop");
    }

    @Override
    public CompletableFuture<Receipt> publish(Invalidation invalidation) {
      return new CompletableFuture<>();
    }
  }

  final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  final AtomicInteger loads = new AtomicInteger();
  Tidemark tidemark;

  /** Bound and not listening, so the port refuses connections and nobody else can take it. */
  private final Socket port = new Socket();

  /** Starts just short of overflow, as {@code System.nanoTime} may. */
  private final AtomicLong clock = new AtomicLong(Long.MAX_VALUE - SECONDS.toNanos(30));

  @BeforeEach
  void start() throws IOException {
    port.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    tidemark = builder().metrics(meters).build();
  }

  @AfterEach
  void stop() throws IOException {
    tidemark.close();
    port.close();
  }

  String redis() {
    return "redis://127.0.0.1:" + port.getLocalPort();
  }

  Tidemark.Builder builder() {
    return Tidemark.builder()
        .redis(redis())
        .namespace("shop")
        .maxStaleness(Duration.ofDays(1))
        .publisher(new Unacknowledged())
        .ticker(clock::incrementAndGet);
  }

  /** Values live for exactly a minute. */
  CacheBuilder<Integer, Integer> cache(String name) {
    return tidemark
        .cache(name, Integer.class, Integer.class)
        .ttl(MINUTE)
        .jitter(0)
        .earlyRefresh(false);
  }

  CacheBuilder<Integer, Integer> cache() {
    return cache("numbers");
  }

  void advance(Duration time) {
    clock.addAndGet(time.toNanos());
  }

  void advanceSeconds(int seconds) {
    advance(Duration.ofSeconds(seconds));
  }

  void invalidate(Invalidation.Builder event) {
    var unused = tidemark.invalidate(event.build());
  }

  void invalidateTag(String tag) {
    invalidate(Invalidation.builder().tags(tag));
  }

  /** Returns the number of its load, so a value shows which load it came from. */
  Loader<Integer, Integer, RuntimeException> counting(String... tags) {
    return (key, load) -> {
      load.tag(tags);
      return loads.incrementAndGet();
    };
  }

  Loader<Integer, Integer, InterruptedException> counting(Gate gate, String... tags) {
    return (key, load) -> {
      int number = counting(tags).load(key, load);
      gate.pass();
      return number;
    };
  }

  static <X extends Exception> Loader<Integer, Integer, X> failing(X failure) {
    return (key, load) -> {
      throw failure;
    };
  }

  double incidents(String kind) {
    return meters.get("tidemark.incidents").tag("kind", kind).functionCounter().count();
  }

  static List<Integer> keys(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  static <T> Call<T> call(Callable<T> work) {
    CompletableFuture<T> outcome = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                outcome.complete(work.call());
              } catch (Throwable e) {
                outcome.completeExceptionally(e);
              }
            });
    thread.setDaemon(true);
    thread.start();
    return new Call<>(thread, outcome);
  }

  static void until(Callable<Boolean> condition) {
    Awaitility.await()
        .atMost(15, SECONDS)
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .until(condition);
  }
}
