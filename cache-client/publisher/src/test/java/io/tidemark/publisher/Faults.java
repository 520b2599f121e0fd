package io.tidemark.publisher;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsReporter;

/** Plug-ins that make Kafka's real clients fail from inside. */
public final class Faults {
  private Faults() {}

  /** Makes every {@code send} of the first producer that uses it throw. */
  public static final class FirstIsBroken implements Partitioner {
    private static final AtomicBoolean first = new AtomicBoolean(true);
    private final boolean broken = first.getAndSet(false);

    @Override
    public int partition(
        String topic, Object key, byte[] keyBytes, Object value, byte[] bytes, Cluster cluster) {
      if (broken) {
        throw new KafkaException("fatal state");
      }
      return 0;
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  /** Ends the first producer's I/O thread, before that has brought any answer. */
  public static final class FirstAnswerIsFatal extends FatalAnswer {
    static final AtomicBoolean thrown = new AtomicBoolean();

    @Override
    boolean isFatal() {
      return !thrown.getAndSet(true);
    }
  }

  /** Ends every producer's I/O thread after one answer. */
  public static final class SecondAnswerIsFatal extends FatalAnswer {
    private final AtomicBoolean answered = new AtomicBoolean();

    @Override
    boolean isFatal() {
      return answered.getAndSet(true);
    }
  }

  abstract static class FatalAnswer implements ProducerInterceptor<byte[], byte[]> {
    abstract boolean isFatal();

    @Override
    public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
      return record;
    }

    @Override
    public void onAcknowledgement(RecordMetadata metadata, Exception failure) {
      if (failure == null && isFatal()) {
        throw new OutOfMemoryError("on Kafka's thread");
      }
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  /** Throws an Error whenever the reader of reports connects to a broker. */
  public static final class FailsTheReader implements MetricsReporter {
    static final AtomicBoolean failing = new AtomicBoolean(true);

    @Override
    public void metricChange(KafkaMetric metric) {
      if (failing.get() && metric.metricName().group().equals("consumer-node-metrics")) {
        throw new OutOfMemoryError("in the consumer");
      }
    }

    @Override
    public void init(List<KafkaMetric> metrics) {}

    @Override
    public void metricRemoval(KafkaMetric metric) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }
}
