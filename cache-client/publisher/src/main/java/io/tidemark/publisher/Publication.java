package io.tidemark.publisher;

import io.tidemark.Receipt;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One encoded event on its way to Kafka. It can outlive its future. */
final class Publication {
  final byte[] value;
  final long startedNanos = System.nanoTime();

  /** What its future reports once Kafka has it. See {@link io.tidemark.Invalidation#mistake}. */
  final @Nullable String mistake;

  /** Never read back, so that a caller who cancels it does not withdraw the event. */
  final CompletableFuture<Receipt> future = new CompletableFuture<>();

  /** Whether a callback published this event, and so may be holding a thread to wait for it. */
  final boolean fromCallback = Completions.isCallbackThread();

  /** It takes {@link Room} until Kafka has it and until its future has completed. */
  final AtomicInteger claims = new AtomicInteger(2);

  /** Whether the producer has this event in its own buffer. */
  volatile boolean handedOver;

  // The rest is guarded by the backlog's lock.

  /** The records that Kafka has yet to take: the value, or the parts that it was split into. */
  List<byte[]> records;

  /** Parts go one after another to one partition, so that the last one's offset covers them all. */
  @Nullable Integer partition;

  long sentNanos;

  Publication(byte[] value, @Nullable String mistake) {
    this.value = value;
    this.mistake = mistake;
    this.records = List.of(value);
  }
}
