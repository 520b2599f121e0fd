package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.redis.Placement;
import io.tidemark.stack.Ports;
import io.tidemark.stack.RedisNode;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The ways of reaching Redis. */
class ConnectionIT extends Fixture {
  @Test
  void sentinelIsRecognisedAndFollowedToANewPrimary() {
    Region region = own(new Region(marker, Topology.SENTINEL, RedisOptions.defaults()));
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);
    cache.get(1, database.loader(tag));
    assertThat(region.holds(name, 1)).isTrue();

    region.redis.primaries().get(0).kill();
    database.write(1);
    applied(region.publisher.invalidateTags(tag), instance);

    assertThat(cache.get(1, database.loader(tag))).isEqualTo(2);
  }

  @Test
  void clusterIsFollowedToNewPrimariesWithoutLosingEntries() {
    Region region =
        own(new Region(marker, Topology.CLUSTER, RedisOptions.defaults().replicasPerPrimary(1)));
    Tidemark instance = instance(region);
    cache(instance).getAll(keys(100), database.bulkLoader(tag));
    cache(instance).get(-1, database.loader());
    List<RedisNode> replicas = new ArrayList<>(region.redis.nodes());
    replicas.removeAll(region.redis.primaries());

    // The old primaries stay up as replicas, and have to be left for the new ones.
    for (RedisNode replica : replicas) {
      replica.call("CLUSTER", "FAILOVER");
      await().until(() -> region.redis.primaries().contains(replica));
    }
    applied(region.publisher.invalidateTags(tag), instance);
    region.reconnect();
    region.awaitPurge();

    assertThat(region.entriesOf(name)).hasSize(1);
    await().until(() -> cache(instance).getIfPresent(-1) != null);
  }

  @Test
  void clusterIsFoundThroughAnySeedThatAnswers() {
    Region region = Region.shared(Topology.CLUSTER);
    String seeds = " 127.0.0.1:" + Ports.free() + ", " + region.redis.uri() + "\n";
    cache(own(region.client().redis(seeds).build())).get(1, database.loader());

    assertThat(region.holds(name, 1)).isTrue();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> region.client().redis(region.redis.uri() + "/3").build())
        .withMessageContaining("is a Cluster, which has no database 3");
  }

  @Test
  void scanIsNotTrustedWhileASlotIsMoving() {
    Region region = Region.shared(Topology.CLUSTER);
    RedisNode first = region.redis.nodes().get(0);
    Placement before = Placement.of(region.link());
    assertThat(before.settled()).isTrue();

    first.call(
        "CLUSTER",
        "SETSLOT",
        "1",
        "MIGRATING",
        region.redis.nodes().get(1).call("CLUSTER", "MYID"));
    try {
      assertThat(Placement.of(region.link()).settled()).isFalse();
    } finally {
      first.call("CLUSTER", "SETSLOT", "1", "STABLE");
    }
    assertThat(Placement.of(region.link())).isEqualTo(before);
  }

  @Test
  void environmentsInDifferentDatabasesDoNotHearEachOther() {
    Region region = Region.shared(Topology.STANDALONE);
    Tidemark inZero = instance(region);
    Tidemark inOne = own(region.client().redis(region.redis.uri() + "/1").build());
    TaggedCache<Integer, Integer> cache = cache(inOne);
    cache.get(1, database.loader(tag));

    applied(region.publisher.invalidateTags(tag), inZero);
    region.awaitPurge();

    assertThat(cache.getIfPresent(1)).isEqualTo(1);
    assertThat(region.holds(name, 1)).isFalse();
  }
}
