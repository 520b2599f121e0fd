package io.tidemark.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.dynatrace.hash4j.hashing.Hashing;
import io.tidemark.Target;
import io.tidemark.Text;
import io.tidemark.client.CacheObserver.Incident;
import io.tidemark.client.Copy.Content;
import io.tidemark.client.Copy.Life;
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
  /**
   * A loader's value, ready to be cached.
   *
   * @param bytes null if the value is absent, or cannot be encoded
   * @param shareable false if only the loader's own caller may have it
   */
  record Loaded<V>(
      Copy<V> copy, @Nullable ByteBuffer bytes, boolean storable, boolean shareable, long nanos) {}

  private static final Logger LOG = LoggerFactory.getLogger(Copies.class);
  private static final int COPY_OVERHEAD = 256;
  private static final int TARGET_OVERHEAD = 56;

  /** A value that has no encoding is weighed as a large one, so that L1 holds few. */
  private static final int UNKNOWN_SIZE = 256 * 1024;

  /** Every copy's targets start with its own key and cache, which an entry leaves unsaid. */
  private static final int OWN_TARGETS = 2;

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
  @Nullable Copy<V> fromEntry(TargetId key, Cell.Found found, LogClock clock, long now) {
    try {
      Entry entry = Entry.decode(found.entry());
      if (entry.stamp() < found.bucket().born()) {
        return null;
      }
      if (entry.shape() != shape) {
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
      Content<V> content = content(value, bytes, bytes == null ? 0 : bytes.length, targets);
      return new Copy<>(content, targets, mark, life, settings.earlyRefresh());
    } catch (IOException | RuntimeException e) {
      warnOnce(Incident.UNREADABLE, "an entry in Redis cannot be decoded", e.toString());
      return null;
    }
  }

  Loaded<V> fromLoad(TargetId key, @Nullable V value, Lineage lineage, long loadNanos, long now) {
    byte[] bytes = null;
    int size = 0;
    if (value != null) {
      try {
        bytes = encode(value);
        size = bytes.length;
      } catch (IOException | RuntimeException | StackOverflowError e) {
        warnOnce(
            Incident.UNSTORABLE, "a value cannot be encoded, and stays out of Redis", e.toString());
        size = e instanceof JsonCodec.UnfaithfulException json ? json.size : UNKNOWN_SIZE;
      }
    }
    boolean encoded = value == null || bytes != null;
    Duration ttl = lineage.ttlOr(value == null ? settings.absentTtl() : settings.ttl());
    double kept = 1 - settings.jitter() * ThreadLocalRandom.current().nextDouble();
    long expiresAt = lineage.earlierExpiry(now + (long) (ttl.toNanos() * kept));
    Life life = life(lineage.data(), lineage.asked(), expiresAt, loadNanos, now);
    List<TargetId> targets = withOwn(key, lineage.targets());
    Copy<V> copy =
        new Copy<>(content(value, bytes, size, targets), targets, 0, life, settings.earlyRefresh());
    return new Loaded<>(
        copy,
        bytes == null ? null : ByteBuffer.wrap(bytes),
        encoded && fits(bytes, lineage.targets()),
        encoded || !settings.copyOnRead(),
        loadNanos);
  }

  /**
   * For a copy that has just passed its test, which raised its stamp as far as it is known good.
   */
  Write toWrite(Loaded<V> loaded, LogClock clock, long now) {
    Copy<V> copy = loaded.copy;
    List<TargetId> targets = copy.targets().subList(OWN_TARGETS, copy.targets().size());
    Entry entry =
        new Entry(
            copy.stamp(),
            targets,
            clock.toLog(copy.loadedAt()),
            clock.toLog(copy.expiresAt),
            (int) Math.min(NANOSECONDS.toMillis(loaded.nanos), Integer.MAX_VALUE),
            shape,
            loaded.bytes);
    return new Write(
        copy.targets().get(0),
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

  private List<TargetId> withOwn(TargetId key, List<TargetId> others) {
    List<TargetId> all = new ArrayList<>(others.size() + OWN_TARGETS);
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

  private Content<V> content(
      @Nullable V value, byte @Nullable [] bytes, int size, List<TargetId> targets) {
    long weight = (long) COPY_OVERHEAD + size;
    for (TargetId target : targets) {
      weight += TARGET_OVERHEAD + target.encodedSize();
    }
    int bounded = (int) Math.min(weight, Integer.MAX_VALUE);
    if (!settings.copyOnRead() || bytes == null) {
      return new Content<>(value, null, bounded);
    }
    byte[] own = bytes.clone();
    return new Content<>(null, () -> decodeCopy(own), bounded);
  }

  private V decodeCopy(byte[] bytes) {
    try {
      return codec.decode(bytes.clone());
    } catch (IOException e) {
      throw new UncheckedIOException("these bytes have been decoded before", e);
    }
  }

  private byte[] encode(V value) throws IOException {
    byte[] bytes = codec.encode(value);
    if (settings.copyOnRead()) {
      codec.decode(bytes); // Its callers will get nothing but what these bytes decode to.
    }
    return bytes;
  }

  private boolean fits(byte @Nullable [] bytes, List<TargetId> targets) {
    if (bytes != null && bytes.length > settings.maxValueBytes()) {
      warnOnce(
          Incident.UNSTORABLE,
          "a value exceeds maxValueBytes, and stays out of Redis",
          bytes.length + " bytes");
      return false;
    }
    if (!Entry.canIndex(targets)) {
      warnOnce(
          Incident.UNSTORABLE,
          "a value depends on too many tags and entries, and stays out of Redis",
          targets.size() + " of them");
      return false;
    }
    return true;
  }

  private void warnOnce(Incident incident, String problem, String detail) {
    observer.incident(incident);
    if (warned.add(problem)) {
      LOG.warn(
          "In cache {}, {}: {}", Text.quote(settings.name()), problem, Text.quote(detail, 400));
    }
  }
}
