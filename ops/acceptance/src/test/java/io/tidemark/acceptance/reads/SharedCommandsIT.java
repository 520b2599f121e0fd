package io.tidemark.acceptance.reads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.acceptance.Fixture;
import io.tidemark.acceptance.Region;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.stack.Hold;
import io.tidemark.stack.RedisNode;
import io.tidemark.stack.Topology;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** Callers who come while Redis is busy share commands, and each still gets its own answer. */
class SharedCommandsIT extends Fixture {
  private final Region region = Region.shared(Topology.STANDALONE);
  private final RedisNode redis = region.redis.nodes().get(0);

  @Test
  void hundredReadsTakeThreeCommands() {
    keys(100).stream().filter(key -> key % 2 == 0).forEach(database::write);
    cache(instance(region)).getAll(keys(100), database.bulkLoader(tag));
    TaggedCache<Integer, Integer> cache = cache(instance(region));
    long before = redis.info("cmdstat_mget");

    Hold reply = own(region.redis.faults().holdReplyToCommand("MGET"));
    var reads = keys(100).stream().map(cache::getIfPresentAsync).toList();
    reply.awaitHeld();
    reply.release();

    keys(100).forEach(key -> assertThat(reads.get(key).join()).isEqualTo(2 - key % 2));
    assertThat(redis.info("cmdstat_mget") - before).isLessThanOrEqualTo(3);
  }

  @Test
  void missesThatShareScriptsAreEachStoredUnderTheirOwnTagAndLeaveNoLease() {
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);

    Hold stores = own(region.redis.faults().holdReplyTo("i:t:" + tag));
    CountDownLatch leased = new CountDownLatch(100);
    CompletableFuture<Integer> source = new CompletableFuture<>();
    var reads =
        keys(100).stream()
            .map(
                key ->
                    cache.getAsync(
                        key,
                        (id, load) -> {
                          load.tag(tag + id % 2);
                          leased.countDown();
                          return source.thenApply(unused -> id);
                        }))
            .toList();
    await().until(() -> leased.getCount() == 0);
    source.complete(0);
    keys(100).forEach(key -> assertThat(reads.get(key).join()).isEqualTo(key));
    stores.awaitHeld();
    stores.release();

    await().until(() -> region.entriesOf(name).size() == 100);
    assertThat(region.keysContaining("}:l:k:" + name.length() + ":" + name)).isEmpty();
    applied(region.publisher.invalidateTags(tag + 0), instance);
    region.awaitPurge();
    TaggedCache<Integer, Integer> other = cache(instance(region));
    keys(100)
        .forEach(key -> assertThat(other.getIfPresent(key)).isEqualTo(key % 2 == 0 ? null : key));
    assertThat(region.entriesOf(name)).hasSize(50);
  }
}
