package io.tidemark.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.Invalidation;
import io.tidemark.Target;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisLogReader;
import io.tidemark.redis.Replies;
import io.tidemark.stack.Hold;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** G6, no ghosts and no leaks; and G7, bounded work in Redis. */
class PurgeIT extends OnBothTopologies {
  private static final int MANY = 20_000;

  @Test
  void purgeIsReportedDoneOnlyWhenItsLastKeyIsGone() {
    Tidemark instance = instance(region);
    cache(instance).getAll(keys(MANY), database.bulkLoader(tag));
    Hold held = holdPurgeHalfway(instance);

    assertThat(region.head().purged()).isLessThanOrEqualTo(seqOfInvalidation());
    assertThat(region.entriesOf(name)).isNotEmpty();
    held.release();

    region.awaitPurge();
    assertThat(region.keysContaining(marker)).isEmpty();
  }

  @Test
  void entriesWrittenDuringAPurgeSurviveItAndFallToTheNext() {
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);
    cache.getAll(keys(MANY), database.bulkLoader(tag));
    Hold held = holdPurgeHalfway(instance);

    // Some were purged already, some are waiting in the detached index, and some are new.
    List<Integer> written = keys(MANY + 2000).stream().filter(key -> key % 20 == 0).toList();
    cache.getAll(written, database.bulkLoader(tag));
    held.release();
    region.awaitPurge();
    assertThat(region.entriesOf(name)).hasSameSizeAs(written);

    applied(region.publisher.invalidateTags(tag), instance);
    region.awaitPurge();
    assertThat(region.keysContaining(marker)).isEmpty();
  }

  @Test
  void entryReloadedJustAfterItsInvalidationIsNotPurgedByIt() {
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);
    cache.getAll(List.of(1, 2), database.bulkLoader(tag));
    Hold detach = own(region.redis.faults().holdRequest("d:t:" + tag));
    database.write(1);
    applied(
        region.publisher.publish(Invalidation.builder().tags(tag).key(name, 1).build()), instance);
    cache.get(1, database.loader(tag));
    detach.awaitHeld();
    detach.release();
    region.awaitPurge();

    assertThat(region.holds(name, 2)).isFalse();
    assertThat(cache(instance(region)).getIfPresent(1)).isEqualTo(2);
  }

  @Test
  void invalidatorKilledInTheMiddleOfAPurgeLeavesNothingStaleAndNothingBehind() {
    Tidemark instance = instance(region);
    cache(instance).getAll(keys(MANY), database.bulkLoader(tag));
    Hold held = holdPurgeHalfway(instance);
    region.invalidator.kill();
    held.drop();
    try {
      assertThat(region.entriesOf(name)).hasSizeBetween(1, MANY - 1);
      TaggedCache<Integer, Integer> newcomer = cache(instance(region));
      assertThat(keys(MANY).stream().filter(key -> key % 10 == 0))
          .allMatch(key -> newcomer.getIfPresent(key) == null);
    } finally {
      region.invalidator.restart();
    }
    region.awaitPurge();
    assertThat(region.keysContaining(marker)).isEmpty();
  }

  @Test
  void noKeySurvivesRepeatedInvalidationsUnderConstantWrites() {
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);
    Caller<Integer> writer =
        Caller.start(
            () -> {
              keys(3000).forEach(key -> cache.get(key, database.loader(tag)));
              return 0;
            });
    while (!writer.outcome().isDone()) {
      applied(region.publisher.invalidateTags(tag), instance);
    }
    writer.result();
    applied(region.publisher.invalidateTags(tag), instance);
    region.awaitPurge();

    assertThat(region.keysContaining(marker)).isEmpty();
  }

  @Test
  void expiredEntriesLeaveNoIndexBehind() {
    TaggedCache<Integer, Integer> cache = cache(instance(region));
    cache.get(-1, database.loader(tag));
    cache.getAll(
        keys(2000),
        (keys, load) -> {
          load.ttl(Duration.ofSeconds(1));
          keys.forEach(key -> load.of(key).tag(tag + key));
          return database.<Integer>bulkLoader(tag).load(keys, load);
        });
    assertThat(region.keysContaining("i:t:" + tag)).hasSizeGreaterThan(1000);

    await().until(() -> region.keysContaining(marker).size() == 2);
    byte[] index = region.keysContaining("i:t:" + tag).get(0).getBytes(UTF_8);
    await().until(() -> Replies.await(region.link().commands().scard(index)) == 1);
    assertThat(region.holds(name, -1)).isTrue();
  }

  @Test
  void entryLeavesTheIndexOfATagThatItNoLongerCarries() {
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);
    cache.get(1, database.loader(tag + "old"));
    applied(region.publisher.invalidateKey(name, 1), instance);
    cache.get(1, database.loader(tag + "new"));

    await().until(() -> region.keysContaining(tag + "old").isEmpty());
    assertThat(region.keysContaining(tag + "new")).hasSize(1);
  }

  @Test
  void entryWithTooManyTagsStaysInL1AndIsStillInvalidated() {
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);
    String[] tags = keys(9000).stream().map(number -> tag + number).toArray(String[]::new);
    cache.get(1, database.loader(tags));

    assertThat(cache.getIfPresent(1)).isEqualTo(1);
    assertThat(region.keysContaining(marker)).isEmpty();
    applied(region.publisher.invalidateTags(tag + 8999), instance);
    assertThat(cache.getIfPresent(1)).isNull();
  }

  @Test
  void fullRedisTakesNoPartOfAnEntryAndStillInvalidatesAndPurges() {
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);
    cache.get(1, database.loader(tag));
    region.onEveryPrimary("CONFIG", "SET", "maxmemory", "1");
    own(() -> region.onEveryPrimary("CONFIG", "SET", "maxmemory", "0"));

    assertThat(cache.get(2, database.loader(tag + "a", tag + "b"))).isEqualTo(1);
    applied(region.publisher.invalidateTags(tag), instance);
    region.awaitPurge();

    assertThat(cache.getIfPresent(1)).isNull();
    assertThat(region.keysContaining(marker)).isEmpty();
  }

  @Test
  void noCommandGrowsWithATagOrAnEvent() {
    Tidemark instance = instance(region);
    region.onEveryPrimary("CONFIG", "SET", "slowlog-max-len", "1000000");
    region.onEveryPrimary("CONFIG", "SET", "slowlog-log-slower-than", "20");
    region.onEveryPrimary("CONFIG", "RESETSTAT");
    region.onEveryPrimary("SLOWLOG", "RESET");
    own(() -> region.onEveryPrimary("CONFIG", "SET", "slowlog-log-slower-than", "-1"));

    cache(instance).getAll(keys(MANY), database.bulkLoader(tag));
    List<String> tags = new ArrayList<>(keys(MANY).stream().map(number -> tag + number).toList());
    tags.add(tag);
    applied(region.publisher.invalidateTags(tags), instance);
    region.awaitPurge();

    for (var node : region.redis.primaries()) {
      assertThat(node.call("INFO", "commandstats"))
          .contains("cmdstat_sscan", "cmdstat_unlink")
          .doesNotContain("cmdstat_keys", "cmdstat_smembers");
      // The slow log shows 31 of a command's arguments, and counts the rest.
      Matcher more =
          Pattern.compile("\\((\\d+) more arguments").matcher(node.call("SLOWLOG", "GET", "-1"));
      assertThat(more.results().map(match -> Integer.parseInt(match.group(1))))
          .isNotEmpty()
          .allMatch(arguments -> arguments < 1000);
    }
    assertThat(region.keysContaining(marker)).isEmpty();
  }

  private long seqOfInvalidation() {
    TargetId target = TargetId.of(new Target.Tag(tag));
    return new RedisLogReader(region.link(), region.logKeys())
        .frames(0, region.head().seq(), Integer.MAX_VALUE).stream()
            .filter(frame -> frame.targets().contains(target))
            .findFirst()
            .orElseThrow()
            .seq();
  }

  /** Invalidates the tag, and stops the purge when it has unlinked some of its entries. */
  private Hold holdPurgeHalfway(Tidemark instance) {
    // Only the purge names a detached index: in detaching it, and then in each scan and page.
    Hold purge = own(region.redis.faults().holdRequest("d:t:" + tag, 30));
    applied(region.publisher.invalidateTags(tag), instance);
    purge.awaitHeld();
    return purge;
  }
}
