package io.tidemark.publisher;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.Awaitility;

/** A producer that answers when the test says so, whose thread then stands for Kafka's I/O. */
final class ScriptedProducer extends MockProducer<byte[], byte[]> {
  private volatile CountDownLatch gate = new CountDownLatch(0);
  private volatile Throwable failure;

  ScriptedProducer() {
    super(false, null, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Makes {@code send} block until the returned latch opens. */
  CountDownLatch block() {
    gate = new CountDownLatch(1);
    return gate;
  }

  /** Makes {@code send} throw this, unless it is null. */
  void failWith(Throwable unchecked) {
    failure = unchecked;
  }

  void awaitSent(int total) {
    Awaitility.await().atMost(Outcomes.PATIENCE).until(() -> history().size() >= total);
  }

  /** Waits until {@code total} records have been sent in all, and acknowledges them. */
  void acknowledge(int total) {
    awaitSent(total);
    flush();
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // Blocks without holding the monitor.
  public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, Callback callback) {
    if (!Outcomes.waitFor(gate)) {
      throw new InterruptException("send");
    }
    Throwable thrown = failure;
    if (thrown instanceof Error error) {
      throw error;
    }
    if (thrown != null) {
      throw (RuntimeException) thrown;
    }
    return super.send(record, callback);
  }
}
