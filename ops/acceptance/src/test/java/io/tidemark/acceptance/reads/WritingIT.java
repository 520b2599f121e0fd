package io.tidemark.acceptance.reads;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidemark.Invalidation;
import io.tidemark.Namespace;
import io.tidemark.Publisher;
import io.tidemark.Receipt;
import io.tidemark.acceptance.Caller;
import io.tidemark.acceptance.Fixture;
import io.tidemark.acceptance.Gate;
import io.tidemark.acceptance.Region;
import io.tidemark.acceptance.Scope;
import io.tidemark.client.Loader;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.stack.Topology;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An instance with a publisher: write-through, and reading its own invalidations. */
class WritingIT extends Fixture {
  /** Where the second of two writers runs. */
  enum Rival {
    SAME_INSTANCE,
    SAME_REGION,
    OTHER_REGION
  }

  private final Region region = Region.shared(Topology.STANDALONE);
  private final Queue<CompletableFuture<Receipt>> published = new ConcurrentLinkedQueue<>();

  /** Events reach Kafka once this completes. */
  private volatile CompletableFuture<Void> kafka = completedFuture(null);

  private Tidemark writer(Region where) {
    Publisher recording =
        new Publisher() {
          @Override
          public Namespace namespace() {
            return where.publisher.namespace();
          }

          @Override
          public CompletableFuture<Receipt> publish(Invalidation event) {
            var receipt = kafka.thenCompose(up -> where.publisher.publish(event));
            published.add(receipt);
            return receipt;
          }
        };
    return own(where.client().publisher(recording).build());
  }

  private Loader<Integer, Integer, RuntimeException> write() {
    return (key, load) -> {
      load.tag(tag);
      return database.write(key);
    };
  }

  /** Commits, and stops before its invalidation is published. */
  private Caller<Integer> committed(TaggedCache<Integer, Integer> cache, Gate gate) {
    Loader<Integer, Integer, RuntimeException> writer =
        (key, load) -> {
          int version = write().load(key, load);
          gate.pass();
          return version;
        };
    Caller<Integer> caller = Caller.start(() -> cache.put(1, writer));
    gate.awaitArrival();
    return caller;
  }

  private void catchUp(Tidemark... instances) {
    published.forEach(receipt -> applied(receipt, instances));
  }

  @Test
  void writtenValueIsSharedWithoutALoadAndKeepsItsTags() {
    Tidemark a = writer(region);
    Tidemark b = instance(region);
    var onA = cache(a);
    var onB = cache(b);
    // A put does not cache while the log is slow, so a busy machine may need several.
    await()
        .until(
            () -> {
              int version = onA.put(1, write());
              catchUp(b);
              return Integer.valueOf(version).equals(onB.getIfPresent(1));
            });
    region.awaitPurge();
    assertThat(cache(instance(region)).getIfPresent(1)).isEqualTo(database.read(1));

    applied(region.publisher.invalidateTags(tag), a, b);
    assertThat(onA.getIfPresent(1)).isNull();
    assertThat(onB.getIfPresent(1)).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void olderWriteIsNeverLeftWhicheverPublishesFirst(Rival rival) {
    Tidemark a = writer(region);
    Tidemark b =
        switch (rival) {
          case SAME_INSTANCE -> a;
          case SAME_REGION -> writer(region);
          case OTHER_REGION -> writer(Region.shared(Topology.CLUSTER));
        };
    var onA = cache(a);
    var onB = rival == Rival.SAME_INSTANCE ? onA : cache(b);
    for (int first : keys(2)) {
      List<Gate> gates = List.of(new Gate(), new Gate());
      var writers = List.of(committed(onA, gates.get(0)), committed(onB, gates.get(1)));
      for (int next : List.of(first, 1 - first)) {
        gates.get(next).open();
        writers.get(next).result();
      }
      catchUp(a, b);

      int newest = writers.get(1).result();
      assertThat(onA.get(1, database.loader(tag))).isEqualTo(newest);
      assertThat(onB.get(1, database.loader(tag))).isEqualTo(newest);
    }
  }

  @Test
  void olderWriteIsNotLeftWhenBothEventsAreAppendedTogether() {
    Tidemark a = writer(region);
    var onA = cache(a);
    Gate gate = new Gate();
    var older = committed(onA, gate);
    region.invalidator.freeze();
    try {
      database.write(1);
      region.publisher.invalidateKey(name, 1).join();
      gate.open();
      await().until(() -> !published.isEmpty() && published.peek().isDone());
    } finally {
      region.invalidator.thaw();
    }
    assertThat(older.result()).isEqualTo(2);
    catchUp(a);
    assertThat(onA.get(1, database.loader(tag))).isEqualTo(3);
  }

  @Test
  void valueWhoseTagIsInvalidatedDuringTheWriteIsNotCached() {
    Tidemark a = writer(region);
    var cache = cache(a);
    Gate gate = new Gate();
    var put = committed(cache, gate);
    applied(region.publisher.invalidateTags(tag), a);
    gate.open();
    put.result();
    assertThat(cache.getIfPresent(1)).isNull();
  }

  @Test
  void writerReadsItsOwnKeyFromTheSource() {
    var cache = cache(writer(region));
    cache.get(1, (key, load) -> -1);
    assertThat(cache.put(1, (key, load) -> cache.get(key, database.loader()) + 10)).isEqualTo(11);
  }

  @Test
  void writerThatFailsStillInvalidates() {
    var cache = cache(writer(region));
    cache.get(1, database.loader());
    Loader<Integer, Integer, IOException> inDoubt =
        (key, load) -> {
          database.write(key);
          throw new IOException("connection lost after commit");
        };
    assertThatThrownBy(() -> cache.put(1, inDoubt)).isInstanceOf(IOException.class);
    assertThat(cache.get(1, database.loader())).isEqualTo(2);
  }

  @Test
  void putThatKafkaRefusesFailsAndLeavesNoOldValueHere() {
    var cache = cache(writer(region));
    cache.get(1, database.loader());
    kafka = CompletableFuture.failedFuture(new IOException("no broker"));
    assertThatThrownBy(() -> cache.put(1, write())).isInstanceOf(CompletionException.class);
    assertThat(cache.get(1, database.loader())).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource
  void instanceReadsItsOwnInvalidationBeforeKafkaHasIt(Scope scope) {
    Tidemark a = writer(region);
    var cache = cache(a);
    cache.get(1, database.loader(tag));
    kafka = new CompletableFuture<>();
    database.write(1);
    var receipt = a.invalidate(scope.of(name, 1, tag));

    assertThat(region.holds(name, 1)).isTrue();
    assertThat(cache.getIfPresent(1)).isNull();
    assertThat(cache.get(1, database.loader(tag))).isEqualTo(2);
    assertThat(cache.getIfPresent(1)).isEqualTo(2);

    kafka.complete(null);
    applied(receipt, a);
    assertThat(cache.get(1, database.loader(tag))).isEqualTo(2);
  }
}
