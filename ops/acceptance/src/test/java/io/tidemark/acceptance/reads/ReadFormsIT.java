package io.tidemark.acceptance.reads;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.acceptance.Caller;
import io.tidemark.acceptance.Gate;
import io.tidemark.acceptance.OnBothTopologies;
import io.tidemark.acceptance.Scope;
import io.tidemark.client.Tidemark;
import io.tidemark.stack.Hold;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Bulk, asynchronous and warming reads, through Redis. */
class ReadFormsIT extends OnBothTopologies {
  private static final Pattern MGETS = Pattern.compile("cmdstat_mget:calls=(\\d+)");

  @Test
  void getAllTakesEachKeyFromTheNearestLevelAndLoadsTheRestAtOnce() {
    Metered b = own(Metered.of(region.client()));
    var onB = cache(b.tidemark());
    cache(instance(region)).getAll(keys(200), database.bulkLoader());
    onB.getAll(keys(100), database.bulkLoader());
    List<Set<Integer>> calls = new ArrayList<>();

    var values =
        onB.getAll(
            keys(300),
            (keys, load) -> {
              calls.add(keys);
              keys.forEach(key -> load.of(key).tag(tag + key));
              return database.<Integer>bulkLoader().load(keys, load);
            });

    assertThat(values.keySet()).containsExactlyElementsOf(keys(300));
    assertThat(calls).containsExactly(Set.copyOf(keys(300).subList(200, 300)));
    assertThat(List.of(b.requests("l1"), b.requests("l2"), b.requests("load")))
        .containsExactly(100L, 200L, 100L);
    Tidemark c = instance(region);
    applied(region.publisher.invalidateTags(tag + 250), c);
    assertThat(cache(c).getIfPresent(250)).isNull();
    assertThat(cache(c).getIfPresent(251)).isEqualTo(1);
  }

  @Test
  void getAllAsksEveryBucketBeforeItHasAnyReply() {
    var cache = cache(instance(region));
    cache.getAll(keys(2000).subList(1000, 2000), database.bulkLoader());
    // One for each bucket; where there is only one, it takes two to carry 1,000 keys.
    int commands = Math.max(2, region.head().buckets());
    long before = mgets();
    Hold replies = own(region.redis.faults().holdReplyToCommand("MGET"));
    var read = Caller.start(() -> cache.getAll(keys(1000), database.bulkLoader()));
    replies.awaitHeld();

    await().atMost(Duration.ofSeconds(8)).until(() -> mgets() - before >= commands);
    assertThat(mgets() - before).isEqualTo(commands); // Now, since a store's script has one too.
    replies.release();
    assertThat(read.result()).hasSize(1000);
  }

  private long mgets() {
    return region.redis.nodes().stream()
        .flatMap(node -> MGETS.matcher(node.call("INFO", "commandstats")).results())
        .mapToLong(calls -> Long.parseLong(calls.group(1)))
        .sum();
  }

  @Test
  void loadersAndContinuationsNeverRunOnAnIoThread() {
    cache(instance(region)).get(1, database.loader());
    var cache = cache(instance(region));
    Queue<String> threads = new ConcurrentLinkedQueue<>();
    Runnable note = () -> threads.add(Thread.currentThread().getName());
    for (int key : List.of(1, 2)) {
      Hold reply = own(region.redis.faults().holdReplyToCommand("MGET"));
      var read =
          cache.getAsync(key, (k, load) -> completedFuture(2).whenComplete((v, e) -> note.run()));
      // Not joined: a thread that waits for a future may run its continuations.
      var noted = read.thenRun(note);
      reply.awaitHeld();
      reply.release();
      await().until(noted::isDone);
      assertThat(read.join()).isEqualTo(key);
    }
    assertThat(threads).hasSize(3).allMatch(thread -> thread.startsWith("tidemark-async"));
  }

  @ParameterizedTest
  @EnumSource
  void bulkAndAsynchronousReadsDoNotTakeAnOvertakenLoad(Scope scope) {
    Tidemark instance = instance(region);
    var cache = cache(instance);
    Gate gate = new Gate();
    var source = new CompletableFuture<Map<Integer, Integer>>();
    gate.open();
    var first =
        cache.getAllAsync(
            keys(2),
            (keys, load) -> {
              gate.pass();
              return source.whenComplete((rows, failure) -> load.tag(tag));
            });
    gate.awaitArrival();
    database.write(1);
    applied(region.publisher.publish(scope.of(name, 1, tag)), instance);
    var async = cache.getAsync(1, (key, load) -> completedFuture(database.read(key)));
    var bulk = Caller.start(() -> cache.getAll(keys(2), database.bulkLoader(tag))).untilWaiting();
    source.complete(Map.of(0, 1, 1, 1));

    assertThat(first.join()).containsEntry(1, 1);
    assertThat(async.join()).isEqualTo(2);
    assertThat(bulk.result()).containsEntry(1, 2);
  }

  @Test
  void warmFillsBothLevelsInBatchesAndIsFenced() {
    Tidemark a = instance(region);
    var onA = cache(a);
    List<Long> progress = new ArrayList<>();
    onA.warm(
        keys(1200),
        (keys, load) -> {
          var rows = database.<Integer>bulkLoader().load(keys, load);
          if (keys.contains(7)) {
            applied(region.publisher.invalidateKey(name, 7), a);
          }
          return rows;
        },
        progress::add);

    assertThat(progress).containsExactly(500L, 1000L, 1200L);
    assertThat(region.entriesOf(name)).hasSize(1199);
    assertThat(onA.getIfPresent(7)).isNull();
    Metered b = own(Metered.of(region.client()));
    var onB = cache(b.tidemark());
    onB.warm(keys(1200), database.bulkLoader(), done -> {});
    onB.getAll(keys(1200), database.bulkLoader());
    assertThat(database.reads()).isEqualTo(1201);
    assertThat(b.requests("l1")).isEqualTo(1200);
  }
}
