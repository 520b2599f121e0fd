package io.tidemark.publisher;

import static java.util.Objects.requireNonNull;
import static org.apache.kafka.clients.producer.ProducerConfig.BOOTSTRAP_SERVERS_CONFIG;

import io.tidemark.Invalidation;
import io.tidemark.KeyCodec;
import io.tidemark.Namespace;
import io.tidemark.Publisher;
import io.tidemark.Receipt;
import io.tidemark.event.EventCodec;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/**
 * Publishes invalidations to every region. Publish after the write has committed. One instance
 * serves all the threads of a service.
 *
 * <pre>{@code
 * InvalidationPublisher publisher =
 *     InvalidationPublisher.builder().kafka("localhost:9092").namespace("shop").build();
 * Receipt receipt = publisher.invalidateTags("category:7").join();
 * }</pre>
 *
 * <p>Publishing never waits for Kafka. The future completes when Kafka has acknowledged the event,
 * or fails with a {@link PublishException} within the {@linkplain Builder#timeout timeout}. Neither
 * a failure nor cancelling withdraws the event: it stays queued until Kafka takes it or the
 * publisher is closed. The future's callbacks may block, and may publish and wait.
 *
 * <p>An event with no good target, or with too many, throws {@link IllegalArgumentException}. One
 * with a {@linkplain Invalidation#mistake bad target} beside good ones is published, and then its
 * future fails with that exception.
 */
public final class InvalidationPublisher implements Publisher, AutoCloseable {
  private static final Duration START_PATIENCE = Duration.ofSeconds(5);
  private static final Duration STOP_GRACE = Duration.ofSeconds(2);

  /** What closing gives to events that are past their timeout. */
  private static final Duration LAST_CHANCE = Duration.ofSeconds(5);

  private final Namespace namespace;
  private final Labels labels;
  private final Duration timeout;
  private final Completions completions;
  private final Backlog backlog;
  private final Room room;
  private final Failures failures;
  private final Futures futures;
  private final Loop deadlines;
  private final Sender sender;
  private final Deliveries deliveries = new Deliveries();
  private final @Nullable ProgressReader progress;
  private final AtomicBoolean closed = new AtomicBoolean();

  private InvalidationPublisher(Builder settings, Namespace namespace, ProducerSource producers) {
    String name = "tidemark-publisher-" + namespace;
    failures = new Failures(namespace.topic());
    this.namespace = namespace;
    labels = settings.labels;
    timeout = settings.timeout;
    completions = new Completions(name + "-callback", Completions.MAX_THREADS);
    room = new Room(settings.maxEvents, settings.maxBytes);
    futures = new Futures(timeout, room, completions, failures);
    backlog = new Backlog(room, futures, labels, settings.maxSilence);
    deadlines = new Loop(name + "-deadlines", futures::expire, () -> {});
    sender = new Sender(name + "-sender", namespace, producers, backlog, futures, failures);
    progress =
        settings.producer != null
            ? null
            : new ProgressReader(
                name + "-progress",
                namespace,
                ProducerSettings.connectionOf(settings.properties),
                deliveries);
  }

  public static Builder builder() {
    return new Builder();
  }

  @Override
  public Namespace namespace() {
    return namespace;
  }

  /** Drops every entry, in any cache, that has one of these tags. */
  public CompletableFuture<Receipt> invalidateTags(String... tags) {
    return publish(Invalidation.builder().tags(tags).build());
  }

  /** Drops every entry, in any cache, that has one of these tags. */
  public CompletableFuture<Receipt> invalidateTags(Collection<String> tags) {
    return publish(Invalidation.builder().tags(tags).build());
  }

  /** Drops one entry, whose key is a string, an integer, a UUID or an enum. */
  public CompletableFuture<Receipt> invalidateKey(String cache, Object key) {
    return publish(Invalidation.builder().key(cache, key).build());
  }

  /** Drops one entry, whose key {@code codec} writes as the cache's readers do. */
  public <K> CompletableFuture<Receipt> invalidateKey(
      String cache, K key, KeyCodec<? super K> codec) {
    return publish(Invalidation.builder().key(cache, key, codec).build());
  }

  /** Drops every entry of a cache. */
  public CompletableFuture<Receipt> invalidateCache(String cache) {
    return publish(Invalidation.builder().cache(cache).build());
  }

  /** Publishes one event, with a new id and this publisher's source unless it has its own. */
  @Override
  public CompletableFuture<Receipt> publish(Invalidation invalidation) {
    Invalidation labelled = labels.applyTo(invalidation);
    Publication event =
        new Publication(EventCodec.encode(labelled), labelled.mistake().orElse(null));
    Backlog.Admission admission = backlog.add(event, labelled.targets());
    labelled.mistake().ifPresent(failures::logMistake);
    return switch (admission) {
      case QUEUED -> event.future;
      case WIDENED -> CompletableFuture.failedFuture(failures.logged(failures.backlogFull(room)));
      case CLOSED -> CompletableFuture.failedFuture(failures.logged(failures.closed()));
    };
  }

  /** A refusal counts from Kafka's answer until Kafka next takes an event. */
  @Override
  public Optional<String> problem() {
    return sender
        .problem()
        .or(deadlines::problem)
        .or(failures::standingRefusal)
        .or(() -> progress == null ? Optional.empty() : progress.loop.problem());
  }

  /**
   * Publishes one event, and waits for regions to report that they have it. When the time runs out,
   * which is counted from this call, the future still completes normally and names the late ones.
   * It fails as {@link #publish} does, and also if that time is too short for Kafka to take the
   * event or give us the reports.
   *
   * <pre>{@code
   * Delivery delivery = publisher.deliver(event, Until.applied(Duration.ofSeconds(2))).join();
   * }</pre>
   *
   * @throws IllegalStateException if this publisher sends through a {@linkplain Builder#producer
   *     producer of yours}, and so does not know how to reach Kafka
   */
  public CompletableFuture<Delivery> deliver(Invalidation invalidation, Until until) {
    ProgressReader reader = progress;
    if (reader == null) {
      throw new IllegalStateException(
          "deliver reads from Kafka, so it needs a publisher built with kafka, not with producer");
    }

    boolean fromCallback = Completions.isCallbackThread();
    CompletableFuture<Receipt> published = publish(invalidation);
    reader.loop.start();
    return deliveries.add(
        published, reader::topicId, until, task -> completions.execute(task, fromCallback));
  }

  /** Closes, giving pending events the rest of their timeout, and those past it five seconds. */
  @Override
  public void close() {
    close(timeout);
  }

  /**
   * Refuses new events, waits up to {@code patience} for pending ones, logs those that are left and
   * ends the publisher's threads. A callback that is still running two seconds later is
   * interrupted. Only the first call does anything.
   */
  public void close(Duration patience) {
    if (patience.isNegative()) {
      throw new IllegalArgumentException("patience is negative: " + patience);
    }
    if (closed.compareAndSet(false, true)) {
      long limit = (patience.compareTo(timeout) < 0 ? patience : timeout).toNanos();
      backlog.close(Math.min(limit, Math.max(futures.nanosLeft(), LAST_CHANCE.toNanos())));
      futures.failAll(failures::closedEarly);
      deadlines.stop(STOP_GRACE);
      sender.loop.stop(STOP_GRACE);
      deliveries.close();
      if (progress != null) {
        progress.stop(STOP_GRACE);
      }
      completions.close(STOP_GRACE);
      failures.logUndelivered(backlog.drain());
    }
  }

  private void start() {
    deadlines.start();
    RuntimeException objection = sender.start(START_PATIENCE);
    if (objection != null) {
      close();
      throw new IllegalArgumentException(
          "Kafka refused the producer's properties: " + Failures.rootCause(objection), objection);
    }
  }

  /** Needs a {@link #namespace}, and either {@link #kafka} or a {@link #producer}. */
  public static final class Builder {
    private static final long LARGEST_EVENT_BYTES = 1 << 20;

    private final Map<String, Object> properties = new TreeMap<>();
    private @Nullable Producer<byte[], byte[]> producer;
    private @Nullable Namespace namespace;
    private Labels labels = Labels.ID_ONLY;
    private Duration timeout = Duration.ofSeconds(30);
    private int maxEvents = 100_000;
    private long maxBytes = 32 << 20;
    private Duration maxSilence = Duration.ofSeconds(30);

    private Builder() {}

    /** The bootstrap servers, as {@code host:port,host:port}. */
    public Builder kafka(String bootstrapServers) {
      return property(BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
    }

    public Builder namespace(String namespace) {
      this.namespace = new Namespace(requireNonNull(namespace, "namespace is null"));
      return this;
    }

    /** Names this service in the events that it publishes. */
    public Builder source(String source) {
      this.labels = Labels.withSource(source);
      return this;
    }

    /**
     * Any property of Kafka's producer, such as those for SASL and TLS.
     *
     * @throws IllegalArgumentException if it would weaken {@code acks=all} or idempotence
     */
    public Builder property(String name, Object value) {
      requireNonNull(name, "the name of a Kafka property is null");
      requireNonNull(value, () -> "Kafka property " + name + " is null");
      ProducerSettings.check(name, value);
      properties.put(name, value);
      return this;
    }

    /** Each entry as a {@link #property}. Takes a {@link java.util.Properties} too. */
    public Builder properties(Map<?, ?> properties) {
      properties.forEach((name, value) -> property(name.toString(), value));
      return this;
    }

    /**
     * Sends through your own producer, which the publisher does not close. It must have {@code
     * acks=all}: with {@code acks=0} every future fails, and {@code acks=1} cannot be detected.
     *
     * <p>Events reach it from another thread. In a transaction, therefore, wait for each future
     * before you commit, and use the receipts only after the commit.
     */
    public Builder producer(Producer<byte[], byte[]> producer) {
      this.producer = requireNonNull(producer, "producer is null");
      return this;
    }

    /** How long a future waits for Kafka's acknowledgement: 30 s unless set. */
    public Builder timeout(Duration timeout) {
      if (timeout.compareTo(Duration.ofMillis(1)) < 0
          || timeout.compareTo(Duration.ofDays(1)) > 0) {
        throw new IllegalArgumentException("timeout must be from 1 ms to 1 day, but is " + timeout);
      }
      this.timeout = timeout;
      return this;
    }

    /**
     * How much may be waiting for Kafka as it is: 100,000 events or 32 MiB unless set. Beyond that,
     * futures fail at once, keys widen to their cache, and tags to the whole namespace.
     */
    public Builder maxBacklog(int events, long bytes) {
      if (events < 1 || bytes < LARGEST_EVENT_BYTES) {
        throw new IllegalArgumentException(
            "maxBacklog must hold 1 event and %s bytes, the largest event, but is %s and %s"
                .formatted(LARGEST_EVENT_BYTES, events, bytes));
      }
      this.maxEvents = events;
      this.maxBytes = bytes;
      return this;
    }

    /** How long a record may go unanswered before it is sent again, through a new producer. */
    Builder maxSilence(Duration maxSilence) {
      this.maxSilence = maxSilence;
      return this;
    }

    /**
     * Returns a publisher, whether or not Kafka is up or its names resolve.
     *
     * @throws IllegalArgumentException if Kafka refuses the properties
     */
    public InvalidationPublisher build() {
      if (namespace == null) {
        throw new IllegalStateException("namespace is not set");
      }
      InvalidationPublisher publisher = new InvalidationPublisher(this, namespace, producers());
      publisher.start();
      return publisher;
    }

    private ProducerSource producers() {
      if (producer == null) {
        if (properties.getOrDefault(BOOTSTRAP_SERVERS_CONFIG, "").toString().isBlank()) {
          throw new IllegalStateException("set kafka to the bootstrap servers, or pass a producer");
        }
        return new ProducerSource.Owned(ProducerSettings.of(properties, timeout));
      }
      if (!properties.isEmpty()) {
        throw new IllegalStateException(
            "producer is set, so these Kafka properties would be ignored: " + properties.keySet());
      }
      return new ProducerSource.Borrowed(producer);
    }
  }
}
