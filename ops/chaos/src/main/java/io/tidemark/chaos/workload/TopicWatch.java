package io.tidemark.chaos.workload;

import io.tidemark.Namespace;
import io.tidemark.Receipt;
import io.tidemark.Target;
import io.tidemark.event.DecodedEvent;
import io.tidemark.event.EventCodec;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads a namespace's topic from its start, for the tags {@code write:VERSION:ATTEMPT}. */
public final class TopicWatch implements AutoCloseable {
  private static final String PREFIX = "write:";

  private final Namespace namespace;
  private final Map<Integer, CompletableFuture<Receipt>> receipts = new ConcurrentHashMap<>();
  private final Set<String> attempts = ConcurrentHashMap.newKeySet();
  private final AtomicInteger repeats = new AtomicInteger();
  private final AtomicInteger widened = new AtomicInteger();
  private volatile boolean closed;

  public TopicWatch(String kafka, Namespace namespace) {
    this.namespace = namespace;
    new Thread(() -> run(kafka), "topic-watch").start();
  }

  /** Each as {@code VERSION:ATTEMPT}. */
  public Set<String> attemptsPublished() {
    return Set.copyOf(attempts);
  }

  public int repeats() {
    return repeats.get();
  }

  public int widened() {
    return widened.get();
  }

  CompletableFuture<Receipt> receiptOf(int version) {
    return receipts.computeIfAbsent(version, unused -> new CompletableFuture<>());
  }

  private void run(String kafka) {
    Map<String, Object> config =
        Map.of("bootstrap.servers", kafka, "auto.offset.reset", "earliest");
    try (Consumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(
          consumer.partitionsFor(namespace.topic()).stream()
              .map(info -> new TopicPartition(info.topic(), info.partition()))
              .toList());
      while (!closed) {
        consumer.poll(Duration.ofMillis(100)).forEach(this::see);
      }
    }
  }

  private void see(ConsumerRecord<byte[], byte[]> record) {
    DecodedEvent event = EventCodec.decode(record.value());
    if (String.valueOf(event.reason()).startsWith("widened")) {
      widened.incrementAndGet();
    }
    for (Target target : event.targets()) {
      if (target instanceof Target.Tag tag && tag.name().startsWith(PREFIX)) {
        String attempt = tag.name().substring(PREFIX.length());
        if (!attempts.add(attempt) && !String.valueOf(event.reason()).startsWith("again")) {
          repeats.incrementAndGet();
        }
        receiptOf(Integer.parseInt(attempt.substring(0, attempt.indexOf(':'))))
            .complete(
                Receipt.of(
                    namespace,
                    record.partition(),
                    record.offset(),
                    record.timestamp(),
                    record.value()));
      }
    }
  }

  @Override
  public void close() {
    closed = true;
  }
}
