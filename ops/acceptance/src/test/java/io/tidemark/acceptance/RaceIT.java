package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.stack.Hold;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** G2: once an invalidation is applied, no read that starts there returns older data. */
class RaceIT extends OnBothTopologies {
  @ParameterizedTest
  @EnumSource
  void loadOvertakenByAnInvalidationReachesOnlyItsOwnCaller(Scope scope) {
    Tidemark a = instance(region);
    Tidemark b = instance(region);
    TaggedCache<Integer, Integer> onA = cache(a);
    TaggedCache<Integer, Integer> onB = cache(b);
    for (int key : keys(100)) {
      Gate gate = new Gate();
      Caller<Integer> first = Caller.start(() -> onA.get(key, database.loader(gate, tag)));
      gate.awaitArrival();
      database.write(key);
      applied(region.publisher.publish(scope.of(name, key, tag)), a, b);
      Caller<Integer> second =
          Caller.start(() -> onA.get(key, database.loader(tag))).untilWaiting();
      Caller<Integer> remote =
          Caller.start(() -> onB.get(key, database.loader(tag))).untilWaiting();
      gate.open();

      assertThat(first.result()).isEqualTo(1);
      assertThat(second.result()).isEqualTo(2);
      assertThat(remote.result()).isEqualTo(2);
      assertThat(onA.get(key, database.loader(tag))).isEqualTo(2);
      assertThat(onB.get(key, database.loader(tag))).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void backgroundRefreshOvertakenByAnInvalidationIsDropped(Scope scope) {
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache =
        instance
            .cache(name, Integer.class, Integer.class)
            .ttl(Duration.ofMillis(50))
            .staleWhileRevalidate(Duration.ofMinutes(1))
            .build();
    cache.get(1, database.loader(tag));
    await().until(() -> cache.getIfPresent(1) == null);
    Gate gate = new Gate();
    assertThat(cache.get(1, database.loader(gate, tag))).isEqualTo(1);
    gate.awaitArrival();

    database.write(1);
    applied(region.publisher.publish(scope.of(name, 1, tag)), instance);
    Caller<Integer> second = Caller.start(() -> cache.get(1, database.loader(tag))).untilWaiting();
    gate.open();

    assertThat(second.result()).isEqualTo(2);
    assertThat(cache.get(1, database.loader(tag))).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource
  void replyFromRedisOvertakenByAnInvalidationIsNotUsed(Scope scope) {
    cache(instance(region)).get(1, database.loader(tag));
    Tidemark b = instance(region);
    TaggedCache<Integer, Integer> onB = cache(b);
    Hold reply = own(region.redis.faults().holdReplyToCommand("MGET"));
    Caller<Integer> reader = Caller.start(() -> onB.get(1, database.loader(tag)));
    reply.awaitHeld();

    database.write(1);
    applied(region.publisher.publish(scope.of(name, 1, tag)), b);
    reply.release();

    assertThat(reader.result()).isEqualTo(2);
    assertThat(onB.getIfPresent(1)).isEqualTo(2);
  }

  /** The value passes its test, and its store is then delayed until the purge has been by. */
  @Test
  void storeOvertakenByThePurgeIsRefused() {
    Tidemark a = instance(region);

    Gate gate = new Gate();
    Caller<Integer> first = Caller.start(() -> cache(a).get(1, database.loader(gate, tag)));
    gate.awaitArrival();
    Hold store = own(region.redis.faults().holdRequest("i:t:" + tag));
    gate.open();
    store.awaitHeld();

    database.write(1);
    applied(region.publisher.invalidateTags(tag), instance(region));
    region.awaitPurge();
    store.release();
    assertThat(first.result()).isEqualTo(1);

    assertThat(region.holds(name, 1)).isFalse();
    assertThat(cache(instance(region)).get(1, database.loader(tag))).isEqualTo(2);
  }

  @Test
  void instanceStartedBeforeThePurgeRejectsWhatIsStillInRedis() {
    Tidemark a = instance(region);
    cache(a).get(1, database.loader(tag));
    Hold purge = own(region.redis.faults().holdRequest("d:t:" + tag));
    database.write(1);
    applied(region.publisher.invalidateTags(tag), a);
    purge.awaitHeld();

    assertThat(region.holds(name, 1)).isTrue();
    assertThat(cache(instance(region)).getIfPresent(1)).isNull();
  }

  @Test
  void bulkLoadLosesOnlyTheEntriesThatWereOvertaken() {
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);
    Gate gate = new Gate();
    var bulk =
        Caller.start(
            () ->
                cache.getAll(
                    List.of(1, 2),
                    (keys, load) -> {
                      var rows = database.<Integer>bulkLoader().load(keys, load);
                      gate.pass();
                      keys.forEach(key -> load.of(key).tag(tag + key));
                      return rows;
                    }));
    gate.awaitArrival();
    database.write(1);
    applied(region.publisher.invalidateTags(tag + 1), instance);
    gate.open();
    bulk.result();

    assertThat(cache.getIfPresent(1)).isNull();
    assertThat(cache.getIfPresent(2)).isEqualTo(1);
    assertThat(region.holds(name, 1)).isFalse();
  }
}
