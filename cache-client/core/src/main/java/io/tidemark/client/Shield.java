package io.tidemark.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.fasterxml.jackson.core.JacksonException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.tidemark.Text;
import io.tidemark.client.CacheObserver.Incident;
import io.tidemark.client.store.Timers;
import io.tidemark.redis.Replies;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Protects a cache's source with a cap on concurrent loads, a timeout and a circuit breaker. */
final class Shield {
  /**
   * How a loader's call ended. A failure travels as a value, so that no future wraps it.
   *
   * @param interrupted whether the failure came from its caller being stopped, not from the source
   */
  record Attempt<T>(@Nullable T value, @Nullable Throwable failure, boolean interrupted) {}

  /** Interrupts a thread only while it is inside the loader. */
  private static final class Alarm {
    private @Nullable Thread thread = Thread.currentThread();
    private boolean rang;

    synchronized void ring() {
      if (thread != null) {
        rang = true;
        thread.interrupt();
      }
    }

    synchronized void disarm() {
      thread = null;
      if (rang) {
        Thread.interrupted();
      }
    }
  }

  private static final int MAX_WAITING_LOADS = 10_000;
  private static final int MAX_CAUSES = 20;
  private static final int MAX_FAILING = 1000;
  private static final CircuitBreakerConfig BREAKER =
      CircuitBreakerConfig.custom()
          .slidingWindowSize(20)
          .minimumNumberOfCalls(20)
          .failureRateThreshold(50)
          .slowCallDurationThreshold(Duration.ofDays(3650))
          .waitDurationInOpenState(Duration.ofSeconds(2))
          .permittedNumberOfCallsInHalfOpenState(3)
          .build();

  private final CacheSettings settings;
  private final Timers timers;
  private final CacheObserver observer;
  private final Permits permits;
  private final CircuitBreaker breaker;
  private final Set<Integer> failing = ConcurrentHashMap.newKeySet();

  Shield(CacheSettings settings, Timers timers, CacheObserver observer) {
    this.settings = settings;
    this.timers = timers;
    this.observer = observer;
    this.permits = new Permits(settings.maxConcurrentLoads(), MAX_WAITING_LOADS);
    this.breaker = CircuitBreaker.of(settings.name(), BREAKER);
  }

  /** A loader that rejects its key says nothing about the source, and must not cut off others. */
  static boolean looksLikeAnOutage(Throwable failure) {
    return causes(failure)
        .anyMatch(
            cause ->
                (cause instanceof IOException
                        || cause instanceof SQLException
                        || cause instanceof TimeoutException)
                    && !blamesTheRequest(cause));
  }

  /** Whether any caller would have met it. */
  boolean isSourceFailure(Throwable failure) {
    try {
      return failure instanceof SourceUnavailableException
          || settings.sourceFailure().test(failure);
    } catch (RuntimeException broken) {
      return false;
    }
  }

  private static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES);
  }

  private static boolean blamesTheRequest(Throwable cause) {
    // The SQL states: a bad value, a violated constraint, an error raised by hand, and no
    // privilege.
    return cause instanceof FileNotFoundException
        || cause instanceof NoSuchFileException
        || cause instanceof AccessDeniedException
        || cause instanceof JacksonException
        || cause instanceof SQLDataException
        || (cause instanceof SQLException sql
            && String.valueOf(sql.getSQLState()).matches("(22|23|45|P0).*|42501"));
  }

  /** A turn to load, if one is free now. */
  Permits.@Nullable Permit tryAdmit() {
    return permits.acquire(false);
  }

  /** A turn to load, granted in time or failed with {@link SourceUnavailableException}. */
  Permits.Permit admit() {
    Permits.Permit permit = permits.acquire(true);
    if (permit == null) {
      throw refusal(MAX_WAITING_LOADS + " loads are already waiting for a turn");
    }
    if (!permit.granted.isDone()) {
      timers.unless(
          permit.granted,
          settings.loadTimeout().toNanos(),
          () ->
              permit.granted.completeExceptionally(
                  refusal(
                      "maxConcurrentLoads (%d) stayed reached for loadTimeout (%s)"
                          .formatted(settings.maxConcurrentLoads(), timeout()))));
    }
    return permit;
  }

  /**
   * Calls {@code loader} on this thread and completes {@code result}, which a timeout does from
   * another thread while this one is still inside the loader.
   */
  <T> void call(
      Set<?> keys,
      Callable<CompletionStage<? extends T>> loader,
      CompletableFuture<Attempt<T>> result) {
    if (!breaker.tryAcquirePermission()) {
      result.complete(
          new Attempt<>(
              null, refusal("half of its recent loads failed; trying again shortly"), false));
      return;
    }
    long started = System.nanoTime();
    Alarm alarm = new Alarm();
    var unusedRecord =
        result.thenAccept(attempt -> record(keys.hashCode(), attempt, System.nanoTime() - started));
    timers.unless(
        result,
        settings.loadTimeout().toNanos(),
        () -> {
          var late = unavailable("the loader ran for longer than loadTimeout (" + timeout() + ")");
          late.initCause(new TimeoutException());
          if (result.complete(new Attempt<>(null, late, false))) {
            alarm.ring();
          }
        });
    try {
      if (result.isDone()) {
        return; // The instance has been closed.
      }
      var unused =
          loader
              .call()
              .handle(
                  (value, failure) ->
                      result.complete(
                          failure == null
                              ? new Attempt<>(value, null, false)
                              : failed(Replies.cause(failure))));
    } catch (Throwable failure) {
      result.complete(failed(failure));
    } finally {
      alarm.disarm();
    }
  }

  private static <T> Attempt<T> failed(Throwable failure) {
    boolean interrupted =
        Thread.currentThread().isInterrupted()
            || failure instanceof CancellationException
            || causes(failure).anyMatch(cause -> cause instanceof InterruptedException);
    return new Attempt<>(null, failure, interrupted);
  }

  private void record(int keys, Attempt<?> attempt, long nanos) {
    Throwable failure = attempt.failure;
    if (!(failure instanceof CancellationException)) {
      observer.load(nanos, failure == null);
    }
    if (attempt.interrupted) {
      breaker.releasePermission(); // It shows neither that the source is well nor that it is not.
      return;
    }
    boolean counts = true;
    try {
      counts = failure != null && (isTimeout(failure) || settings.sourceFailure().test(failure));
    } finally {
      // Even if the user's predicate throws: a half-open breaker waits for every answer.
      if (failure == null || !counts) {
        failing.remove(keys);
        breaker.onSuccess(nanos, NANOSECONDS);
      } else if (isNewFailure(keys)) {
        breaker.onError(nanos, NANOSECONDS, failure);
      } else {
        breaker.releasePermission();
      }
    }
  }

  /** One key that is asked for again and again, and always fails, is not an outage. */
  private boolean isNewFailure(int keys) {
    if (failing.size() >= MAX_FAILING) {
      failing.clear();
    }
    return failing.add(keys) || breaker.getState() == CircuitBreaker.State.HALF_OPEN;
  }

  private static boolean isTimeout(Throwable failure) {
    return failure instanceof SourceUnavailableException
        && failure.getCause() instanceof TimeoutException;
  }

  private SourceUnavailableException refusal(String reason) {
    observer.incident(Incident.LOAD_REJECTED);
    return unavailable(reason);
  }

  private SourceUnavailableException unavailable(String reason) {
    // Closing brings every deadline forward.
    String cause = timers.isClosed() ? "this Tidemark is closed" : reason;
    return new SourceUnavailableException(
        "cannot load for cache " + Text.quote(settings.name()) + ": " + cause);
  }

  private String timeout() {
    return Durations.show(settings.loadTimeout());
  }
}
