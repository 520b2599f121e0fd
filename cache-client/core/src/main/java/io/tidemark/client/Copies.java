package io.tidemark.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.dynatrace.hash4j.hashing.Hashing;
import io.tidemark.Target;
import io.tidemark.Text;
import io.tidemark.client.CacheObserver.Incident;
import io.tidemark.client.Copy.Life;
import io.tidemark.client.codec.Immutability;
import io.tidemark.client.codec.UnknownClassException;
import io.tidemark.client.codec.UnsupportedValueException;
import io.tidemark.client.log.Age;
import io.tidemark.client.log.LogClock;
import io.tidemark.client.store.Cell;
import io.tidemark.client.store.SharedStore.Write;
import io.tidemark.protocol.Entry;
import io.tidemark.protocol.TargetId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a cache's copies from loads and from Redis entries, and entries from its copies. */
final class Copies<V> {
  /** A loader's value, ready to be cached. */
  record Loaded<V>(Copy<V> copy, Frozen<V> frozen, boolean storable, long nanos) {}

  /** An entry's value, and the object that its decoding has made, which nobody has yet. */
  record Decoded<V>(Copy<V> copy, @Nullable V value) {}

  private static final Logger LOG = LoggerFactory.getLogger(Copies.class);
  private static final int COPY_OVERHEAD = 256;
  private static final int TARGET_OVERHEAD = 56;

  /** A value that has no encoding is weighed as a large one, so that L1 holds few. */
  private static final int UNKNOWN_SIZE = 256 * 1024;

  private static final int MAX_WARNINGS = 100;

  private final CacheSettings settings;
  private final ValueCodec<V> codec;
  private final CacheObserver observer;
  private final TargetId cache;
  private final int shape;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  Copies(CacheSettings settings, ValueCodec<V> codec, CacheObserver observer) {
    this.settings = settings;
    this.codec = codec;
    this.observer = observer;
    this.cache = TargetId.of(new Target.Cache(settings.name()));
    this.shape =
        Hashing.xxh3_64()
            .hashBytesToInt((settings.version() + '\n' + codec.format()).getBytes(UTF_8));
  }

  /** Null if the entry is void, or not one that this cache can read faithfully. */
  @Nullable Decoded<V> fromEntry(TargetId key, Cell.Found found, LogClock clock, long now) {
    try {
      Entry entry = Entry.decode(found.entry());
      if (entry.stamp() < found.bucket().born()) {
        return null;
      }
      if (entry.shape() != shapeOf(key)) {
        observer.incident(Incident.UNREADABLE);
        return null;
      }
      byte[] bytes = null;
      if (entry.value() != null) {
        bytes = new byte[entry.value().remaining()];
        entry.value().get(bytes);
      }
      V value = bytes == null ? null : requireNonNull(codec.decode(bytes), "decoded to null");
      long loadedAt = clock.toLocal(entry.loadedAt());
      Age age = new Age(entry.stamp(), loadedAt - now > 0 ? now : loadedAt);
      Life life =
          life(
              age,
              age,
              clock.toLocal(entry.expiresAt()),
              MILLISECONDS.toNanos(entry.loadMillis()),
              now);
      List<TargetId> targets = withOwn(key, entry.targets());
      long mark = found.bucket().trustedMark();
      return new Decoded<>(copy(frozen(value, bytes), targets, mark, life), value);
    } catch (UnknownClassException e) {
      observer.incident(Incident.UNREADABLE); // Our own load will bring the class, or a new entry.
      return null;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      // Not its message, which can quote the entry.
      warnOnce(
          Incident.UNREADABLE,
          "an entry in Redis cannot be decoded, and is loaded again",
          e.getClass().getName());
      return null;
    }
  }

  /** Call it before the value's maker can change the value. */
  Frozen<V> freeze(@Nullable V value) {
    if (value == null) {
      return frozen(null, null);
    }
    try {
      Frozen<V> frozen = frozen(value, codec.encode(value));
      if (frozen.copier() != null) {
        var unused = frozen.copier().get(); // Others will get nothing but what the bytes decode to.
      }
      return frozen;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      boolean shareable = isShared(value);
      warnOnce(
          Incident.UNSTORABLE,
          shareable
              ? "a value is cached in this instance alone, since it cannot be encoded"
              : "a value is not cached, since callers could change it and it cannot be copied",
          // Any other message may quote the value.
          e instanceof UnsupportedValueException || e instanceof JsonCodec.UnfaithfulException
              ? String.valueOf(e.getMessage())
              : "Its codec threw %s for a %s. Cache another type, or change the codec"
                  .formatted(e.getClass().getName(), value.getClass().getTypeName()));
      return new Frozen<>(value, null, null, shareable);
    }
  }

  /** Whether {@code value} would still be frozen as it was. */
  boolean isUnchanged(V value, Frozen<V> frozen) {
    try {
      return frozen.copier() == null || Arrays.equals(frozen.bytes(), codec.encode(value));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      return false;
    }
  }

  Loaded<V> fromLoad(TargetId key, Frozen<V> value, Lineage lineage, long loadNanos, long now) {
    boolean absent = value.isAbsent() || lineage.isAbsent();
    Duration ttl = lineage.ttlOr(absent ? settings.absentTtl() : settings.ttl());
    double kept = 1 - settings.jitter() * ThreadLocalRandom.current().nextDouble();
    long expiresAt = lineage.earlierExpiry(now + (long) (ttl.toNanos() * kept));
    Life life = life(lineage.data(), lineage.asked(), expiresAt, loadNanos, now);
    Copy<V> copy = copy(value, withOwn(key, lineage.targets()), 0, life);
    boolean encoded = value.isAbsent() || value.bytes() != null;
    return new Loaded<>(
        copy, value, encoded && fits(value.bytes(), copy.dependencies()), loadNanos);
  }

  /**
   * For a copy that has just passed its test, which raised its stamp as far as it is known good.
   */
  Write toWrite(Loaded<V> loaded, LogClock clock, long now) {
    Copy<V> copy = loaded.copy;
    List<TargetId> targets = copy.dependencies();
    TargetId key = copy.targets().get(0);
    byte[] bytes = loaded.frozen.bytes();
    Entry entry =
        new Entry(
            copy.stamp(),
            targets,
            clock.toLog(copy.loadedAt()),
            clock.toLog(copy.expiresAt),
            (int) Math.min(NANOSECONDS.toMillis(loaded.nanos), Integer.MAX_VALUE),
            shapeOf(key),
            bytes == null ? null : ByteBuffer.wrap(bytes));
    return new Write(
        key,
        targets,
        entry.encode(),
        Math.max(1, NANOSECONDS.toMillis(copy.expiresAt + settings.staleNanos() - now)));
  }

  /** Where two loads of one key differ, such as {@code .price}; null if they do not. */
  @Nullable String difference(@Nullable V one, @Nullable V other) {
    if (one == null || other == null) {
      return one == null && other == null ? null : "";
    }
    String difference = SameState.differenceInContent(one, other);
    try {
      // A codec of the user's may leave out fields that are not state, such as a memoised hash.
      return difference == null || Arrays.equals(codec.encode(one), codec.encode(other))
          ? null
          : difference;
    } catch (IOException | RuntimeException e) {
      return difference;
    }
  }

  /** It covers the key, so that a reply which has gone to the wrong command is a miss. */
  private int shapeOf(TargetId key) {
    return shape ^ key.hashCode();
  }

  private List<TargetId> withOwn(TargetId key, List<TargetId> others) {
    List<TargetId> all = new ArrayList<>(others.size() + Copy.OWN_TARGETS);
    all.add(key);
    all.add(cache);
    all.addAll(others);
    return all;
  }

  private Life life(Age data, Age asked, long expiresAt, long loadNanos, long now) {
    long keep = expiresAt + settings.staleNanos() - now;
    if (settings.localTtl() != null) {
      keep = Math.min(keep, settings.localTtl().toNanos());
    }
    return new Life(data, asked, expiresAt, now + keep, loadNanos);
  }

  private Copy<V> copy(Frozen<V> value, List<TargetId> targets, long mark, Life life) {
    int unencoded = value.isAbsent() ? 0 : UNKNOWN_SIZE;
    long weight = (long) COPY_OVERHEAD + (value.bytes() == null ? unencoded : value.bytes().length);
    for (TargetId target : targets) {
      weight += TARGET_OVERHEAD + target.encodedSize();
    }
    int bounded = (int) Math.min(weight, Integer.MAX_VALUE);
    return new Copy<>(value, bounded, targets, mark, life, settings.earlyRefresh());
  }

  private Frozen<V> frozen(@Nullable V value, byte @Nullable [] bytes) {
    if (value == null || bytes == null || isShared(value)) {
      return new Frozen<>(value, null, bytes, true);
    }
    // A codec's value may be, or wrap, the very array.
    byte[] own = bytes.clone();
    return new Frozen<>(null, () -> decodeCopy(own), own, true);
  }

  private boolean isShared(V value) {
    Boolean copyOnRead = settings.copyOnRead();
    return copyOnRead != null ? !copyOnRead : Immutability.of(value);
  }

  private V decodeCopy(byte[] bytes) {
    try {
      return codec.decode(bytes.clone());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean fits(byte @Nullable [] bytes, List<TargetId> targets) {
    if (bytes != null && bytes.length > settings.maxValueBytes()) {
      warnOnce(
          Incident.UNSTORABLE,
          "a value is cached in this instance alone, since it exceeds maxValueBytes",
          "raise that above " + settings.maxValueBytes() + ", or cache less");
      return false;
    }
    if (!Entry.canIndex(targets)) {
      warnOnce(
          Incident.UNSTORABLE,
          "a value is cached in this instance alone, since it depends on too many tags and entries",
          "give it fewer, wider tags; the limit is " + Entry.MAX_TARGETS);
      return false;
    }
    return true;
  }

  private void warnOnce(Incident incident, String problem, String detail) {
    observer.incident(incident);
    if (warned.size() < MAX_WARNINGS && warned.add(problem + detail)) {
      LOG.warn(
          "In cache {}, {}: {}", Text.quote(settings.name()), problem, Text.quote(detail, 600));
    }
  }
}
