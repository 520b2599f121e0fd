package io.tidemark.client;

import static java.util.Comparator.comparingLong;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.protocol.InstanceReport;
import io.tidemark.protocol.InstanceReport.Audited;
import io.tidemark.protocol.InstanceReport.HotKey;
import io.tidemark.protocol.LogKeys;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the region's invalidators that this instance is there, how current, and what is hot. */
final class Presence {
  private static final Logger LOG = LoggerFactory.getLogger(Presence.class);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration HOT_KEY_WINDOW = Duration.ofSeconds(5);

  private final String id = UUID.randomUUID().toString();
  private final String name;
  private final RedisLink redis;
  private final byte[] channel;
  private final Collection<CacheState<?, ?>> caches;
  private final Consumer<List<HotKey>> hotKeyListener;

  private List<HotKey> hotKeys = List.of();
  private long windowStart = System.nanoTime();
  private long reportDue = windowStart;
  private boolean reportedBlind;

  Presence(
      String name,
      RedisLink redis,
      LogKeys keys,
      Collection<CacheState<?, ?>> caches,
      Consumer<List<HotKey>> hotKeyListener) {
    this.name = name;
    this.redis = redis;
    this.channel = keys.reports(redis.address().database());
    this.caches = caches;
    this.hotKeyListener = hotKeyListener;
  }

  /** Looking up the host's name can take seconds, and containers have it in the environment. */
  static String defaultName() {
    return Objects.toString(System.getenv("HOSTNAME"), "pid") + "/" + ProcessHandle.current().pid();
  }

  /** Cheap to call often. It never throws, and never waits for Redis. */
  synchronized void update(Health health) {
    long now = System.nanoTime();
    if (now - windowStart >= HOT_KEY_WINDOW.toNanos()) {
      double seconds = (now - windowStart) / 1e9;
      windowStart = now;
      rankHotKeys(seconds);
    }
    if (now - reportDue >= 0 || health.blind() != reportedBlind) {
      reportDue = now + InstanceReport.INTERVAL.toNanos();
      reportedBlind = health.blind();
      var unused = send(health, false);
    }
  }

  /** Completes, always normally, within the command timeout. */
  synchronized CompletableFuture<?> leave(Health health) {
    return send(health, true).exceptionally(failure -> 0L);
  }

  private void rankHotKeys(double seconds) {
    try {
      List<HotKey> found = new ArrayList<>();
      caches.forEach(cache -> found.addAll(cache.drainHotKeys(seconds)));
      found.sort(comparingLong(HotKey::rate).reversed());
      hotKeys = found;
      hotKeyListener.accept(found);
    } catch (RuntimeException e) {
      LOG.debug("A key's codec, or a meter, failed", e);
    }
  }

  private CompletableFuture<Long> send(Health health, boolean leaving) {
    List<Audited> audits =
        caches.stream()
            .map(cache -> cache.audit)
            .filter(Objects::nonNull)
            .map(Audit::report)
            .sorted(comparingLong(Audited::mismatched).reversed())
            .toList();
    try {
      byte[] report =
          JSON.writeValueAsBytes(
              new InstanceReport(
                  id,
                  name,
                  health.staleness().toMillis(),
                  health.blind(),
                  leaving,
                  hotKeys,
                  audits));
      return Replies.of(() -> redis.commands().publish(channel, report));
    } catch (JsonProcessingException e) {
      return CompletableFuture.failedFuture(e);
    }
  }
}
