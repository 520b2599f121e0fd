package io.tidemark.publisher;

import io.tidemark.Receipt;
import java.util.concurrent.CompletableFuture;

/** One encoded event on its way to Kafka. */
final class Publication {
  final byte[] value;
  final long startedNanos = System.nanoTime();

  /** Never read back, so that a caller who cancels it does not withdraw the event. */
  final CompletableFuture<Receipt> future = new CompletableFuture<>();

  /** Whether a callback published this event, and so may be holding a thread to wait for it. */
  final boolean fromCallback = Completions.isCallbackThread();

  /** Whether the producer has taken this event into its own buffer. */
  volatile boolean handedOver;

  Publication(byte[] value) {
    this.value = value;
  }
}
