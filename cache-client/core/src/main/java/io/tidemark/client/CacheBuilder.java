package io.tidemark.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tidemark.KeyCodec;
import io.tidemark.Target;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The options of one cache. None has to be set. */
public final class CacheBuilder<K, V> {
  private static final Duration ABSENT_TTL = Duration.ofSeconds(30);
  private static final long LOCAL_MAX_BYTES = 32 << 20;

  private final Instance instance;
  private final String name;
  private final Class<K> keyType;
  private final ValueCodec<V> valueCodec;
  private @Nullable KeyCodec<? super K> keyCodec;
  private String version = "";
  private Duration ttl = Duration.ofMinutes(10);
  private @Nullable Duration absentTtl;
  private @Nullable Duration localTtl;
  private double jitter = 0.2;
  private boolean earlyRefresh = true;
  private Duration staleWhileRevalidate = Duration.ZERO;
  private Duration staleIfError = Duration.ZERO;
  private @Nullable Executor refreshExecutor;
  private @Nullable Long localMaxEntries;
  private @Nullable Long localMaxBytes;
  private int maxValueBytes = 4 << 20;
  private @Nullable Boolean copyOnRead;
  private boolean serveWhileBlind;
  private int maxConcurrentLoads = 128;
  private Duration loadTimeout = Duration.ofSeconds(30);
  private Predicate<Throwable> sourceFailure = Shield::looksLikeAnOutage;
  private double audit;
  private boolean showKeys;

  CacheBuilder(Instance instance, String name, Class<K> keyType, ValueCodec<V> valueCodec) {
    this.instance = instance;
    this.name = new Target.Cache(name).name();
    this.keyType = keyType;
    this.valueCodec = requireNonNull(valueCodec, "codec");
  }

  /** Needed unless keys are strings, integers, UUIDs or enums. */
  public CacheBuilder<K, V> keyCodec(KeyCodec<? super K> keyCodec) {
    this.keyCodec = requireNonNull(keyCodec, "keyCodec");
    return this;
  }

  /**
   * Change this when a release changes what the loader means or which tags it names. Instances then
   * ignore entries written under another version, and all still obey every invalidation.
   */
  public CacheBuilder<K, V> version(String version) {
    this.version = requireNonNull(version, "version");
    return this;
  }

  /** The longest that a value lives. Default: 10 minutes. */
  public CacheBuilder<K, V> ttl(Duration ttl) {
    this.ttl = Durations.positive("ttl", ttl);
    return this;
  }

  /** The TTL when the loader finds nothing. Default: 30 seconds, or {@code ttl} if shorter. */
  public CacheBuilder<K, V> absentTtl(Duration absentTtl) {
    this.absentTtl = Durations.atLeast(Duration.ZERO, "absentTtl", absentTtl);
    return this;
  }

  /** How long L1 keeps a value before asking Redis again. Default: until the value expires. */
  public CacheBuilder<K, V> localTtl(Duration localTtl) {
    this.localTtl = Durations.positive("localTtl", localTtl);
    return this;
  }

  /** Shortens each TTL at random by up to this fraction. Default: 0.2. */
  public CacheBuilder<K, V> jitter(double fraction) {
    if (!(fraction >= 0 && fraction < 1)) {
      throw new IllegalArgumentException("jitter (" + fraction + ") must be from 0 to below 1");
    }
    this.jitter = fraction;
    return this;
  }

  /** Whether one reader reloads a busy key shortly before it expires. Default: true. */
  public CacheBuilder<K, V> earlyRefresh(boolean earlyRefresh) {
    this.earlyRefresh = earlyRefresh;
    return this;
  }

  /**
   * For this long after a value expires, returns it at once and reloads it in the background. Never
   * applies to an invalidated value.
   */
  public CacheBuilder<K, V> staleWhileRevalidate(Duration window) {
    this.staleWhileRevalidate = Durations.positive("staleWhileRevalidate", window);
    return this;
  }

  /**
   * For this long after a value expires, returns it if its reload fails. Never applies to an
   * invalidated value.
   */
  public CacheBuilder<K, V> staleIfError(Duration window) {
    this.staleIfError = Durations.positive("staleIfError", window);
    return this;
  }

  /** Runs refreshes here, so that no caller waits for one. */
  public CacheBuilder<K, V> refreshOn(Executor executor) {
    this.refreshExecutor = requireNonNull(executor, "executor");
    return this;
  }

  /** Bounds L1 by count. With 0 there is no L1. */
  public CacheBuilder<K, V> localMaxEntries(long entries) {
    this.localMaxEntries = atLeast(0, "localMaxEntries", entries);
    return this;
  }

  /** Bounds L1 by the values' encoded size, plus an allowance for each. Default: 32 MiB. */
  public CacheBuilder<K, V> localMaxBytes(long bytes) {
    this.localMaxBytes = atLeast(0, "localMaxBytes", bytes);
    return this;
  }

  /** A value that encodes to more stays out of Redis. Default: 4 MiB. */
  public CacheBuilder<K, V> maxValueBytes(int bytes) {
    this.maxValueBytes = (int) atLeast(1, "maxValueBytes", bytes);
    return this;
  }

  /** Gives each caller an object of its own, even of a value that is deeply immutable. */
  public CacheBuilder<K, V> copyOnRead() {
    return copyOnRead(true);
  }

  /**
   * Whether each caller gets an object of its own, decoded afresh. With false, callers share one
   * and must not change it. Default: only deeply immutable values are shared.
   */
  public CacheBuilder<K, V> copyOnRead(boolean copy) {
    this.copyOnRead = copy;
    return this;
  }

  /** Lets keys and tags that are only read appear in metrics, status and logs. Default: hidden. */
  public CacheBuilder<K, V> showKeys() {
    this.showKeys = true;
    return this;
  }

  /** Keeps serving until the TTL while invalidations cannot arrive, past {@code maxStaleness}. */
  public CacheBuilder<K, V> serveWhileBlind() {
    this.serveWhileBlind = true;
    return this;
  }

  /** How many of this cache's loaders may run at once in this instance. Default: 128. */
  public CacheBuilder<K, V> maxConcurrentLoads(int loads) {
    this.maxConcurrentLoads = (int) atLeast(1, "maxConcurrentLoads", loads);
    return this;
  }

  /**
   * How long a loader may run before it is interrupted. It also bounds the wait for a turn to load,
   * and for another instance's load. Default: 30 seconds.
   */
  public CacheBuilder<K, V> loadTimeout(Duration timeout) {
    this.loadTimeout = Durations.positive("loadTimeout", timeout);
    return this;
  }

  /**
   * Which of a loader's exceptions are failures of the source. They count towards opening the
   * circuit breaker, and reach the callers who waited for the load. Default: those caused by an
   * {@code IOException}, {@code SQLException} or {@code TimeoutException}.
   */
  public CacheBuilder<K, V> sourceFailure(Predicate<Throwable> isFailure) {
    this.sourceFailure = requireNonNull(isFailure, "isFailure");
    return this;
  }

  /**
   * Reloads this fraction of hits in the background, up to ten a second, and reports each value
   * that differs from the source although nothing invalidated it. Default: 0.
   */
  public CacheBuilder<K, V> audit(double fraction) {
    if (!(fraction >= 0 && fraction <= 1)) {
      throw new IllegalArgumentException("audit (" + fraction + ") must be from 0 to 1");
    }
    this.audit = fraction;
    return this;
  }

  public TaggedCache<K, V> build() {
    checkWithinTtl("localTtl", localTtl);
    checkWithinTtl("absentTtl", absentTtl);
    if (localMaxEntries != null && localMaxBytes != null) {
      throw new IllegalArgumentException("set localMaxEntries or localMaxBytes, not both");
    }
    Executor refresher = refreshExecutor;
    if (refresher == null && !staleWhileRevalidate.isZero()) {
      refresher = instance.refreshers;
    }
    CacheSettings settings =
        new CacheSettings(
            name,
            version,
            ttl,
            requireNonNullElse(absentTtl, ttl.compareTo(ABSENT_TTL) < 0 ? ttl : ABSENT_TTL),
            localTtl,
            jitter,
            earlyRefresh,
            staleWhileRevalidate,
            staleIfError,
            refresher,
            requireNonNullElse(localMaxEntries, -1L),
            requireNonNullElse(localMaxBytes, LOCAL_MAX_BYTES),
            maxValueBytes,
            copyOnRead,
            serveWhileBlind,
            maxConcurrentLoads,
            loadTimeout,
            sourceFailure,
            audit,
            showKeys);
    KeyCodec<? super K> keys = keyCodec != null ? keyCodec : KeyCodec.standard(keyType);
    return new TwoLevelCache<>(
        new CacheState<>(instance, settings, keys, keyCodec == null, valueCodec));
  }

  private void checkWithinTtl(String setting, @Nullable Duration value) {
    if (value != null && value.compareTo(ttl) > 0) {
      throw new IllegalArgumentException(
          "%s (%s) exceeds ttl (%s)"
              .formatted(setting, Durations.show(value), Durations.show(ttl)));
    }
  }

  private static long atLeast(long min, String setting, long value) {
    if (value < min) {
      throw new IllegalArgumentException(setting + " (" + value + ") must be at least " + min);
    }
    return value;
  }
}
