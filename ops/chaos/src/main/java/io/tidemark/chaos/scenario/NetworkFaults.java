package io.tidemark.chaos.scenario;

import io.tidemark.chaos.history.Span;
import io.tidemark.chaos.world.Timeline;
import io.tidemark.chaos.world.World;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.stack.Faults;
import io.tidemark.stack.RedisNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Traffic that goes nowhere, and a client that does not read it. */
final class NetworkFaults {
  private static final long CATCH_UP_TARGET_MILLIS = 1_000;

  private NetworkFaults() {}

  static void timeCatchUp(World world) {
    dropFrames(world);
    Span deaf = swallowPubSub(world);
    world
        .measurements()
        .longestGap("Catch-up after a lost pub/sub message", CATCH_UP_TARGET_MILLIS, List.of(deaf));
  }

  /** Each silence ends before a poll is due, so that only the next frame can show the gap. */
  private static void dropFrames(World world) {
    Faults faults = world.eu().redis().faults();
    long before = faults.chunksStopped();
    for (int i = 0; i < 8; i++) {
      Faults.Fault silence = faults.swallowRepliesOnConnectionsThatSent("SUBSCRIBE");
      try (silence) {
        world.timeline().pass(60);
      }
      world.timeline().pass(60);
    }
    long lost = faults.chunksStopped() - before;
    world.timeline().confirm(lost > 0, "subscribers have lost " + lost + " chunks in short bursts");
  }

  static Span swallowPubSub(World world) {
    Faults faults = world.eu().redis().faults();
    return apply(
        world,
        "every subscription in eu is silenced, with its socket open",
        faults,
        () -> faults.swallowRepliesOnConnectionsThatSent("SUBSCRIBE"),
        () -> world.timeline().pass(World.MAX_STALENESS.toMillis() + 1_000));
  }

  static void cutRegion(World world) {
    cutFromKafka(world);
    world.awaitRecovery();
    cutFromRedis(world);
  }

  static void cutFromKafka(World world) {
    Faults faults = world.euToKafka();
    Runnable meanwhile =
        () -> {
          world.outlastMaxStaleness();
          world.awaitCaughtUp(world.us().readers());
        };
    apply(world, "eu is cut off from Kafka", faults, faults::partition, meanwhile);
  }

  static void cutFromRedis(World world) {
    Faults faults = world.eu().redis().faults();
    apply(
        world,
        "eu is cut off from its Redis",
        faults,
        faults::partition,
        world::outlastMaxStaleness);
  }

  private static Span apply(
      World world, String what, Faults faults, Supplier<Faults.Fault> start, Runnable meanwhile) {
    long before = faults.chunksStopped();
    Faults.Fault fault = start.get();
    try (fault) {
      Span span = world.timeline().during(what, meanwhile);
      long stopped = faults.chunksStopped() - before;
      world.timeline().confirm(stopped > 0, "that ends, having stopped " + stopped + " chunks");
      return span;
    }
  }

  /** One reader until Redis drops its subscription, and the other past {@code maxStaleness}. */
  static void pauseClient(World world) {
    Timeline timeline = world.timeline();
    timeline.pause(world.eu().readers().get(0), () -> overflowSubscription(world));
    world.awaitRecovery();
    timeline.pause(
        world.eu().readers().get(1), () -> timeline.pass(2 * World.MAX_STALENESS.toMillis()));
  }

  /** While a reader is away, the frames that it misses are pushed out of the log. */
  static void trimLog(World world) {
    Timeline timeline = world.timeline();
    RedisNode redis = world.eu().node();
    timeline.pause(
        world.eu().readers().get(0),
        () -> {
          redis.call("CLIENT", "KILL", "TYPE", "pubsub");
          timeline.pass(500);
          long appended = redis.info("cmdstat_xadd");
          flood(world, "the log has lost its frames", () -> redis.info("cmdstat_xdel") >= appended);
          // The purge may have been overrun too, and empties the buckets in its next pass.
          timeline.pass(700);
        });
  }

  /** Events fill the socket and then Redis's buffer. */
  private static void overflowSubscription(World world) {
    RedisNode redis = world.eu().node();
    redis.call("CONFIG", "SET", "client-output-buffer-limit", "pubsub 1mb 0 0");
    flood(
        world,
        "Redis has cut off the subscriber for its output buffer",
        () -> logOf(redis).contains("output buffer limits"));
    // Events that it cannot have heard.
    world.timeline().pass(500);
  }

  /** Publishes large events, of tags that nothing has, until {@code fact} holds. */
  private static void flood(World world, String fact, BooleanSupplier holds) {
    List<String> tags = IntStream.range(0, 400).mapToObj(i -> i + "-".repeat(1_000)).toList();
    try (InvalidationPublisher publisher = world.newPublisher()) {
      world
          .timeline()
          .await(
              fact,
              () -> {
                publisher.invalidateTags(tags).join();
                return holds.getAsBoolean();
              });
    }
  }

  private static String logOf(RedisNode redis) {
    try {
      return Files.readString(redis.log());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
