package io.tidemark.chaos.plant;

import static io.tidemark.chaos.plant.Plant.Part.CLIENT;
import static io.tidemark.chaos.plant.Plant.Part.INVALIDATOR;
import static io.tidemark.chaos.plant.Plant.Part.STARTER;

import java.util.List;

/** Every bug that is planted. docs/chaos.md says what each one means. */
public final class Plants {
  public static final List<Plant> ALL =
      List.of(
          new Plant(
              "tag-unchecked",
              "calm",
              CLIENT,
              "if (!target.isCache()) {",
              "if (target.target() instanceof io.tidemark.Target.Key) {"),
          new Plant(
              "key-unchecked",
              "calm",
              CLIENT,
              "if (!target.isCache()) {",
              "if (target.target() instanceof io.tidemark.Target.Tag) {"),
          new Plant("cache-unchecked", "calm", CLIENT, "caches.put(target, frame.seq());", ""),
          new Plant(
              "l2-unchecked",
              "calm",
              CLIENT,
              "!cache.serves(decoded.copy(), now, cache.settings.staleNanos())",
              "false"),
          new Plant(
              "stamp-too-new",
              "calm",
              CLIENT,
              "this.stamp = data.stamp();",
              "this.stamp = data.stamp() + 20_000;"),
          new Plant(
              "frame-dropped",
              "calm",
              CLIENT,
              "apply(frame, joined ? frame.vouched() : 0);",
              "if (frame.seq() % 20 != 0) apply(frame, joined ? frame.vouched() : 0);"),
          new Plant(
              "gap-ignored",
              "pubsub-blackhole",
              CLIENT,
              "start <= view.vouched || frame.previous() == chainEnd",
              "true"),
          new Plant(
              "trim-ignored",
              "log-trimmed",
              CLIENT,
              "Math.max(skipped, cursor.missed())",
              "skipped"),
          new Plant("part-tags-lost", "calm", CLIENT, "part.targets()", "java.util.List.of()"),
          new Plant("part-age-lost", "redis-freeze", CLIENT, "data = data.oldest(theirData);", ""),
          new Plant(
              "overtaken-load-shared", "calm", CLIENT, "!cache.trusts(copy, arrived)", "false"),
          new Plant(
              "blindness-ignored",
              "redis-freeze",
              CLIENT,
              "!isBlind(now) || isRecent(loadedAt, now)",
              "true"),
          new Plant(
              "await-early",
              "calm",
              CLIENT,
              "waiter.acknowledgedBy > (seen ? position : vouched) - lag",
              "false"),
          new Plant(
              "await-ignores-lag",
              "calm-lag",
              CLIENT,
              "waiter.waitsForReplicas ? sourceLag.getAsLong() : 0",
              "0"),
          new Plant(
              "store-ignores-floor",
              "pubsub-blackhole",
              CLIENT,
              " and parse_entry(bytes) >= bucket.floor",
              ""),
          new Plant(
              "purge-skips-keys",
              "calm",
              INVALIDATOR,
              "stamp >= 0 and stamp < threshold(i)",
              "false"),
          new Plant(
              "purge-drops-index",
              "pubsub-blackhole",
              INVALIDATOR,
              "redis.call('SADD', live, unpack(newer))",
              ""),
          new Plant(
              "event-skipped",
              "calm",
              INVALIDATOR,
              "local frame = pack_frame(",
              "if seq % 20 == 0 then body = struct.pack('>HH', 0, 0) end local frame = pack_frame("),
          new Plant(
              "cache-tags-ignored",
              "calm",
              STARTER,
              "load.tag(method.tags.evaluate(invocation, value, failures));",
              ""),
          new Plant("current-load-ignored", "calm", STARTER, "get().tag(tags);", ""));

  private Plants() {}
}
