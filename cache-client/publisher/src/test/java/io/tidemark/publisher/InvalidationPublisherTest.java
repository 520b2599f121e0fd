package io.tidemark.publisher;

import static io.tidemark.publisher.Outcomes.PATIENCE;
import static io.tidemark.publisher.Outcomes.failureOf;
import static io.tidemark.publisher.Outcomes.resultOf;
import static io.tidemark.publisher.Outcomes.waitFor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import io.tidemark.Invalidation;
import io.tidemark.Receipt;
import io.tidemark.Target;
import io.tidemark.event.DecodedEvent;
import io.tidemark.event.EventCodec;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Orderings that a real broker cannot be made to produce on demand. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InvalidationPublisherTest {
  private final ScriptedProducer kafka = new ScriptedProducer();
  private final InvalidationPublisher.Builder builder =
      InvalidationPublisher.builder()
          .namespace("shop")
          .producer(kafka)
          .timeout(Duration.ofHours(1));
  private InvalidationPublisher publisher;

  @AfterEach
  void closingEndsEveryThreadAndSparesTheProducer() {
    publisher.close(Duration.ZERO);
    await().atMost(PATIENCE).untilAsserted(Outcomes::assertNoThreadIsLeft);
    assertThat(kafka.closed()).isFalse();
  }

  @Test
  void anEventGetsAnIdAndASourceUnlessItHasThem() {
    publisher = builder.source("writer").build();
    var futures =
        List.of(
            publisher.invalidateTags("a"),
            publisher.invalidateTags("a"),
            publisher.publish(Invalidation.builder().tags("a").id("7").source("relay").build()));
    kafka.acknowledge(futures.size());

    List<DecodedEvent> sent =
        kafka.history().stream().map(record -> EventCodec.decode(record.value())).toList();
    assertThat(sent).extracting(DecodedEvent::source).containsExactly("writer", "writer", "relay");
    assertThat(sent).extracting(DecodedEvent::id).doesNotHaveDuplicates().endsWith("7");
    assertThat(UUID.fromString(sent.get(0).id()).version()).isEqualTo(7);
  }

  @Test
  void aBadEventThrowsBeforeAnythingIsSent() {
    publisher = builder.build();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> publisher.invalidateTags(List.of()).join());
    publisher.close();
    assertThat(kafka.history()).isEmpty();
  }

  @Test
  void aBlockedProducerHoldsNeitherTheCallerNorTheDeadline() {
    kafka.block();
    publisher = builder.timeout(Duration.ofMillis(100)).build();

    for (var future : publish(3)) {
      failureOf(future).hasMessageContainingAll("within 100 ms", "the producer is blocked");
    }
  }

  @Test
  void aFullBacklogWidensKeysToTheirCachesAndTagsToEverything() {
    CountDownLatch gate = kafka.block();
    publisher = builder.maxBacklog(3, 1 << 20).build();
    var accepted = publish(3);
    var widened = publisher.invalidateKey("products", 1);

    assertThat(widened).isCompletedExceptionally();
    failureOf(widened).hasMessageContainingAll("the backlog is full (maxBacklog is 3 ", "wider");

    gate.countDown();
    kafka.awaitSent(4);
    // The first wide event has left, so it cannot cover these.
    publish(1_000).forEach(Outcomes::failureOf);
    kafka.acknowledge(4);
    kafka.acknowledge(5);
    accepted.forEach(Outcomes::resultOf);
    assertThat(sentTargets().subList(3, 5))
        .containsExactly(List.of(new Target.Cache("products")), List.of(new Target.Everything()));

    var later = publish(3);
    kafka.acknowledge(8);
    assertThat(later).extracting(future -> resultOf(future).offset()).containsExactly(5L, 6L, 7L);
  }

  @Test
  void goodTargetsArePublishedBeforeABadOneIsReported() {
    publisher = builder.build();
    var future = publisher.invalidateTags("a", null, "");
    kafka.acknowledge(1);

    Throwable report = resultOf(future.handle((receipt, failure) -> failure));
    assertThat(report)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageEndingWith("tag is null");
    assertThat(sentTargets()).containsExactly(List.of(new Target.Tag("a"), new Target.Tag("")));
  }

  @Test
  void theBacklogIsBoundedInBytesToo() {
    publisher = builder.maxBacklog(100, 1 << 20).build();
    List<String> large = IntStream.range(0, 600).mapToObj(i -> "x".repeat(1000) + i).toList();
    var accepted = publisher.invalidateTags(large);

    failureOf(publisher.invalidateTags(large)).hasMessageContaining("the backlog is full");
    assertThat(publisher.invalidateTags("small")).isNotDone();

    kafka.acknowledge(3);
    resultOf(accepted);
    assertThat(publisher.invalidateTags(large)).isNotDone();
  }

  @Test
  void anEventOutlivesItsFutureAndTheProducersOwnTimeout() {
    publisher = builder.maxBacklog(1, 1 << 20).timeout(Duration.ofMillis(50)).build();
    failureOf(publisher.invalidateTags("a")).hasMessageContainingAll("50 ms", "stays queued");
    kafka.awaitSent(1);
    kafka.errorNext(new TimeoutException("Expiring 1 record"));
    kafka.awaitSent(2);
    kafka.errorNext(new NotEnoughReplicasException("one of two"));

    assertThat(publisher.problem()).isEmpty();
    kafka.acknowledge(3);
    assertThat(sentTargets()).containsOnly(List.of(new Target.Tag("a")));
  }

  @Test
  void aRefusalFailsTheFutureAndIsAProblemUntilTheEventGetsThrough() {
    publisher = builder.build();
    var future = publisher.invalidateTags("a");
    var error = new InvalidRecordException("needs a key");
    kafka.awaitSent(1);
    kafka.errorNext(error);

    failureOf(future)
        .hasMessageStartingWith("cannot publish to tidemark.shop: needs")
        .hasCause(error);
    assertThat(publisher.problem().orElseThrow()).contains("needs a key");
    kafka.acknowledge(2);
    assertThat(publisher.problem()).isEmpty();
  }

  @Test
  void aSenderThatKeepsFailingIsAProblemAndLosesNothingThoughLoggingFailsToo() {
    publisher = builder.timeout(Duration.ofMillis(50)).build();
    kafka.failWith(
        new OutOfMemoryError("in send") {
          @Override
          public void printStackTrace(PrintStream log) {
            throw new OutOfMemoryError("in logging");
          }
        });
    failureOf(publisher.invalidateTags("a")).hasMessageContaining("within 50 ms");
    await().until(() -> publisher.problem().orElse("").contains("-sender is failing"));

    kafka.failWith(null);
    kafka.acknowledge(1);
    await().until(() -> publisher.problem().isEmpty());
  }

  @Test
  void deadlinesGoOnAfterAnError() {
    AtomicBoolean failing = new AtomicBoolean(true);
    publisher = builder.timeout(Duration.ofMillis(50)).build();
    kafka.failWith(
        new NetworkException("down") {
          @Override
          public String getMessage() {
            if (failing.get() && Thread.currentThread().getName().endsWith("-deadlines")) {
              throw new OutOfMemoryError("in the deadline's message");
            }
            return "down";
          }
        });
    var future = publisher.invalidateTags("a");
    await().until(() -> publisher.problem().orElse("").contains("-deadlines is failing"));

    failing.set(false);
    failureOf(future).hasMessageContaining("within 50 ms");
    await().until(() -> publisher.problem().isEmpty());
  }

  @Test
  void closingLogsWhatItCouldNotDeliver() {
    kafka.block();
    publisher = builder.build();
    String cache = UUID.randomUUID().toString();
    var unused = publisher.invalidateKey(cache, 42);
    publisher.close(Duration.ZERO);

    assertThat(Path.of("target", "tests.log"))
        .content()
        .contains("Closed with 1 events", cache + ", key=42", "{\"caches\":[\"" + cache + "\"]}");
  }

  @Test
  void cancellingTheFutureDoesNotWithdrawTheEvent() {
    CountDownLatch gate = kafka.block();
    publisher = builder.build();
    publish(2).forEach(future -> future.cancel(true));
    gate.countDown();

    kafka.acknowledge(2);
    assertThat(kafka.history()).hasSize(2);
  }

  @Test
  void blockedCallbacksDoNotDelayLaterEvents() {
    publisher = builder.build();
    CountDownLatch entered = new CountDownLatch(50);
    CountDownLatch release = new CountDownLatch(1);
    var blocked =
        publish(50).stream()
            .map(future -> future.thenRun(entered::countDown).thenApply(done -> waitFor(release)))
            .toList();
    kafka.acknowledge(50);
    waitFor(entered);

    var later = publisher.invalidateTags("later");
    kafka.acknowledge(51);
    assertThat(resultOf(later).offset()).isEqualTo(50);
    assertThat(blocked).noneMatch(CompletableFuture::isDone);
    release.countDown();
  }

  @Test
  void moreCallbacksThanThreadsMayEachPublishAndWait() {
    publisher = builder.build();
    var nested =
        publish(Completions.MAX_THREADS + 20).stream()
            .map(future -> future.thenApply(receipt -> publisher.invalidateTags("inner").join()))
            .toList();

    // Every thread is waiting for an inner event before the first of those is acknowledged.
    kafka.awaitSent(nested.size());
    nested.forEach(outer -> kafka.completeNext());
    kafka.awaitSent(nested.size() + Completions.MAX_THREADS);
    kafka.flush();
    kafka.acknowledge(2 * nested.size());

    assertThat(nested).extracting(Outcomes::resultOf).doesNotHaveDuplicates();
  }

  @Test
  void closingWaitsForPendingEventsAndRefusesNewOnes() {
    publisher = builder.build();
    var pending = publisher.invalidateTags("pending");
    kafka.awaitSent(1);
    Thread closer = new Thread(publisher::close);
    closer.start();
    await().until(() -> closer.getState() == Thread.State.TIMED_WAITING);

    failureOf(publisher.invalidateTags("late")).hasMessageEndingWith("the publisher is closed");
    assertThat(pending).isNotDone();
    kafka.acknowledge(1);
    assertThat(resultOf(pending).offset()).isZero();
  }

  @Test
  void closingFailsWhatItCannotDeliver() {
    kafka.block();
    publisher = builder.build();
    var pending = publish(100);
    publisher.close(Duration.ofMillis(10));

    assertThat(pending).allMatch(CompletableFuture::isCompletedExceptionally);
    failureOf(pending.get(99)).hasMessageContaining("closed before an acknowledgement");
    Outcomes.assertNoThreadIsLeft();
  }

  @Test
  void anInterruptedCloseStillCleansUpAndKeepsTheInterrupt() {
    publisher = builder.build();
    var pending = publisher.invalidateTags("a");
    Thread.currentThread().interrupt();
    publisher.close();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(pending).isCompletedExceptionally();
    Outcomes.assertNoThreadIsLeft();
  }

  @Test
  void closingInterruptsACallbackThatNeverReturns() {
    publisher = builder.build();
    var stuck = publisher.invalidateTags("a").thenApply(receipt -> waitFor(new CountDownLatch(1)));
    kafka.acknowledge(1);
    publisher.close();

    assertThat(stuck).isCompletedWithValue(false);
    Outcomes.assertNoThreadIsLeft();
  }

  @Test
  void aCallbackMayCloseThePublisher() {
    publisher = builder.build();
    var futures = publish(2);
    var closed = futures.get(0).thenRun(publisher::close);
    kafka.acknowledge(2);

    resultOf(closed);
    assertThat(futures.get(1)).isCompleted();
  }

  private List<List<Target>> sentTargets() {
    return kafka.history().stream()
        .map(record -> EventCodec.decode(record.value()).targets())
        .toList();
  }

  private List<CompletableFuture<Receipt>> publish(int count) {
    return IntStream.range(0, count).mapToObj(i -> publisher.invalidateTags("tag:" + i)).toList();
  }
}
