package io.tidemark.shop.demo;

import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.api.sync.RedisCommands;
import io.tidemark.stack.LocalStack;
import io.tidemark.stack.LocalStack.Region;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Asks Redis itself, and not Tidemark, which product pages it holds. */
final class PagesInRedis implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final long POLL_MILLIS = 20;

  private final RedisClient client = RedisClient.create();
  private final Map<Region, List<RedisCommands<String, String>>> primaries = new HashMap<>();
  private final ScanArgs pages;

  PagesInRedis(LocalStack stack) {
    pages =
        ScanArgs.Builder.matches("tm1:" + stack.namespace() + ":*}:k:8:products:*").limit(1_000);
    for (Region region : stack.regions()) {
      primaries.put(
          region,
          region.redis().primaries().stream()
              .map(node -> client.connect(RedisURI.create(node.uri())).sync())
              .toList());
    }
  }

  Set<String> keys(Region region) {
    Set<String> keys = new HashSet<>();
    for (RedisCommands<String, String> primary : primariesOf(region)) {
      ScanIterator.scan(primary, pages).forEachRemaining(keys::add);
    }
    return keys;
  }

  Set<String> awaitKeys(Region region, int count) throws InterruptedException {
    Stopwatch waiting = Stopwatch.start();
    Set<String> keys = keys(region);
    while (keys.size() < count) {
      pause(
          waiting,
          "%s's Redis holds only %,d of %,d pages".formatted(region.name(), keys.size(), count));
      keys = keys(region);
    }
    return keys;
  }

  /**
   * Returns once no other page is left. Scanning over and over would slow the purge, so this makes
   * one pass, and waits at each step until that step comes back clean.
   */
  void awaitGoneExcept(Region region, Set<String> kept) throws InterruptedException {
    Stopwatch waiting = Stopwatch.start();
    for (RedisCommands<String, String> primary : primariesOf(region)) {
      ScanCursor cursor = ScanCursor.INITIAL;
      while (!cursor.isFinished()) {
        KeyScanCursor<String> step = primary.scan(cursor, pages);
        if (kept.containsAll(step.getKeys())) {
          cursor = step;
        } else {
          pause(waiting, region.name() + "'s Redis still holds invalidated pages");
        }
      }
    }
  }

  @Override
  public void close() {
    client.shutdown();
  }

  private List<RedisCommands<String, String>> primariesOf(Region region) {
    return Objects.requireNonNull(primaries.get(region));
  }

  private static void pause(Stopwatch waiting, String problem) throws InterruptedException {
    if (waiting.elapsed().compareTo(PATIENCE) > 0) {
      throw new DemoFailure(problem + " after " + PATIENCE.toSeconds() + " s");
    }
    Thread.sleep(POLL_MILLIS);
  }
}
