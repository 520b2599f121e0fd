package io.tidemark.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.lettuce.core.SslOptions;
import io.micrometer.core.instrument.MeterRegistry;
import io.tidemark.Invalidation;
import io.tidemark.Namespace;
import io.tidemark.Publisher;
import io.tidemark.Receipt;
import io.tidemark.redis.RedisAddress;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A read service's connection to its region, and the maker of its caches. Build one for each
 * namespace and share it; it is thread-safe.
 *
 * <pre>{@code
 * Tidemark tidemark = Tidemark.builder().redis("redis://localhost:6379").namespace("shop").build();
 * TaggedCache<Long, Product> products =
 *     tidemark.cache("products", Long.class, Product.class).build();
 *
 * Product product = products.get(42L, (id, load) -> {
 *   Product found = database.find(id);
 *   load.tag("category:" + found.categoryId());
 *   return found;
 * });
 * }</pre>
 */
public final class Tidemark implements AutoCloseable {
  private final Instance instance;
  private final @Nullable ObjectMapper mapper;

  private Tidemark(Instance instance, @Nullable ObjectMapper mapper) {
    this.instance = instance;
    this.mapper = mapper;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** A cache of strings, of byte arrays, or of any other objects. */
  public <K, V> CacheBuilder<K, V> cache(String name, Class<K> keyType, Class<V> valueType) {
    return cacheOf(name, keyType, valueType);
  }

  /** A cache of a generic type, such as {@code new TypeReference<List<Product>>() {}}. */
  public <K, V> CacheBuilder<K, V> cache(
      String name, Class<K> keyType, TypeReference<V> valueType) {
    return cacheOf(name, keyType, valueType.getType());
  }

  /** A cache with an encoding of its own. */
  public <K, V> CacheBuilder<K, V> cache(String name, Class<K> keyType, ValueCodec<V> codec) {
    return new CacheBuilder<>(instance, name, keyType, codec);
  }

  private <K, V> CacheBuilder<K, V> cacheOf(String name, Class<K> keyType, Type valueType) {
    return cache(name, keyType, this.<V>codecFor(valueType));
  }

  private <V> ValueCodec<V> codecFor(Type valueType) {
    TypeFactory types = mapper != null ? mapper.getTypeFactory() : TypeFactory.defaultInstance();
    return Codecs.forType(types.constructType(valueType), mapper);
  }

  Instance instance() {
    return instance;
  }

  /**
   * Waits until this instance has applied the event. No read that starts here afterwards returns
   * data from before it. In a region with a {@code sourceLag}, this takes that much longer.
   *
   * @throws AwaitTimeoutException if the time runs out first
   * @throws CancellationException if the thread is interrupted; the interrupt stays set
   */
  public void await(Receipt receipt, Duration timeout) {
    CompletableFuture<Boolean> applied = whenApplied(receipt, timeout);
    if (!new CallerThread().runUntil(applied)) {
      applied.complete(false);
      throw new CancellationException("interrupted while awaiting " + receipt);
    }
    checkApplied(applied.join(), receipt, timeout);
  }

  /** Like {@link #await}, without blocking. */
  public CompletableFuture<Void> awaitAsync(Receipt receipt, Duration timeout) {
    return whenApplied(receipt, timeout)
        .thenAcceptAsync(applied -> checkApplied(applied, receipt, timeout), instance.executor);
  }

  private CompletableFuture<Boolean> whenApplied(Receipt receipt, Duration timeout) {
    instance.checkOpen();
    if (!receipt.namespace().equals(instance.namespace)) {
      throw new IllegalArgumentException(
          "the receipt is from namespace %s, and this is %s"
              .formatted(receipt.namespace(), instance.namespace));
    }
    return instance.whenVisible(receipt, Durations.atLeast(Duration.ZERO, "timeout", timeout));
  }

  private void checkApplied(boolean applied, Receipt receipt, Duration timeout) {
    if (!applied) {
      throw new AwaitTimeoutException(
          "event %s was not applied within %s; %s"
              .formatted(receipt, Durations.show(timeout), health()));
    }
  }

  /**
   * Publishes an invalidation. This instance obeys it from this call on, even while Kafka is down.
   * Call it after the change is committed.
   *
   * @throws IllegalStateException if there is no {@linkplain Builder#publisher publisher}
   */
  public CompletableFuture<Receipt> invalidate(Invalidation invalidation) {
    return instance.invalidate(invalidation).receipt();
  }

  /** Tells this thread's reads that a database transaction is about to begin. */
  public TransactionScope openTransactionScope() {
    return openTransactionScope(instance.snapshot(instance.context()));
  }

  TransactionScope openTransactionScope(Snapshot began) {
    Context outside = instance.context();
    var transaction = new Context.Transaction(began, outside.transaction());
    instance.enter(new Context(outside.load(), transaction));
    return new TransactionScope() {
      private final Thread owner = Thread.currentThread();

      @Override
      public void markWritten() {
        transaction.markWritten();
      }

      @Override
      public void close() {
        if (!Thread.currentThread().equals(owner)) {
          throw new IllegalStateException("a scope must be closed by the thread that opened it");
        }
        // Closing an outer scope has closed this one too, and must not be undone.
        Context.Transaction current = instance.context().transaction();
        if (current != null && current.isWithin(transaction)) {
          instance.enter(outside);
        }
      }
    };
  }

  public Health health() {
    return instance.health();
  }

  /** Releases connections, threads, leases, meters and L1. It does not close the publisher. */
  @Override
  public void close() {
    instance.close();
  }

  /** Needs {@link #redis} and {@link #namespace}. */
  public static final class Builder {
    private @Nullable RedisAddress redis;
    private @Nullable Namespace namespace;
    private String name = Presence.defaultName();
    private SslOptions tls = SslOptions.create();
    private Duration redisTimeout = Duration.ofMillis(500);
    private Duration maxStaleness = Duration.ofSeconds(15);
    private @Nullable Publisher publisher;
    private @Nullable Executor executor;
    private @Nullable ObjectMapper mapper;
    private @Nullable MeterRegistry registry;
    private LongSupplier ticker = System::nanoTime;

    private Builder() {}

    /**
     * The region's Redis, as {@code redis://user:password@host:port/database}, or {@code rediss://}
     * for TLS. The host may be a standalone server, a Sentinel or any node of a Cluster.
     */
    public Builder redis(String uri) {
      this.redis = RedisAddress.parse(uri);
      return this;
    }

    public Builder namespace(String name) {
      this.namespace = new Namespace(name);
      return this;
    }

    /** What operators see this instance as. Default: {@code HOSTNAME} and the process id. */
    public Builder instanceName(String name) {
      this.name = requireNonNull(name, "name");
      return this;
    }

    /** Certificates for {@code rediss://}. Default: the JVM's trust store. */
    public Builder redisTls(SslOptions tls) {
      this.tls = requireNonNull(tls, "tls");
      return this;
    }

    /** How long Redis may take before a read goes on without it. Default: 500 ms. */
    public Builder redisTimeout(Duration timeout) {
      this.redisTimeout = Durations.positive("redisTimeout", timeout);
      return this;
    }

    /** No read returns a value invalidated longer ago than this. Default: 15 seconds. */
    public Builder maxStaleness(Duration maxStaleness) {
      this.maxStaleness = Durations.atLeast(Duration.ofMillis(500), "maxStaleness", maxStaleness);
      return this;
    }

    /** Lets this instance {@linkplain #invalidate invalidate} and write through. */
    public Builder publisher(Publisher publisher) {
      this.publisher = requireNonNull(publisher, "publisher");
      return this;
    }

    /** Runs the steps of asynchronous reads. Default: up to 32 threads of Tidemark's own. */
    public Builder executor(Executor executor) {
      this.executor = requireNonNull(executor, "executor");
      return this;
    }

    /** Stores objects as JSON, by a copy of this mapper in which class names are turned off. */
    public Builder objectMapper(ObjectMapper mapper) {
      this.mapper = JsonCodec.harden(mapper);
      return this;
    }

    /** Reports metrics here. Only those who call this need Micrometer on the class path. */
    public Builder metrics(MeterRegistry registry) {
      this.registry = requireNonNull(registry, "registry");
      return this;
    }

    Builder ticker(LongSupplier nanos) {
      this.ticker = nanos;
      return this;
    }

    /**
     * Connects. With Redis down it still returns, within three seconds, and connects later.
     *
     * @throws IllegalArgumentException if Redis answers and refuses our credentials or address
     */
    public Tidemark build() {
      if (redis == null || namespace == null) {
        throw new IllegalStateException((redis == null ? "redis" : "namespace") + " is not set");
      }
      if (publisher != null && !publisher.namespace().equals(namespace)) {
        throw new IllegalArgumentException(
            "the publisher's namespace (%s) differs from namespace (%s)"
                .formatted(publisher.namespace(), namespace));
      }
      Metrics metrics = registry == null ? null : new Metrics(registry, namespace);
      Instance instance =
          new Instance(
              new InstanceSettings(
                  namespace,
                  name,
                  redis,
                  tls,
                  redisTimeout,
                  maxStaleness,
                  publisher,
                  executor,
                  metrics,
                  ticker));
      try {
        if (publisher instanceof InMemoryLog log) {
          log.feed(instance.sync);
        } else {
          instance.start();
        }
        return new Tidemark(instance, mapper);
      } catch (RuntimeException e) {
        instance.close();
        throw e;
      }
    }

    /**
     * For tests: an instance that connects to nothing. It has L1 alone, and obeys its own
     * invalidations and no others. It replaces {@code redis}, {@code publisher} and {@code
     * maxStaleness}, and its health says that it is blind.
     */
    public Tidemark buildInMemory() {
      Namespace name = namespace != null ? namespace : new Namespace("in-memory");
      return namespace(name.name())
          .redis("in-memory.invalid")
          .publisher(new InMemoryLog(name))
          .maxStaleness(Duration.ofDays(3650))
          .build();
    }
  }
}
