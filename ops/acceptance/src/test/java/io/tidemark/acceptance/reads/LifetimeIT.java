package io.tidemark.acceptance.reads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidemark.acceptance.Fixture;
import io.tidemark.acceptance.Region;
import io.tidemark.acceptance.Scope;
import io.tidemark.client.CacheBuilder;
import io.tidemark.client.Loader;
import io.tidemark.client.Tidemark;
import io.tidemark.redis.Replies;
import io.tidemark.stack.Topology;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How long an entry lives, as seen from an instance that did not load it. */
class LifetimeIT extends Fixture {
  private static final Loader<Integer, Integer, IOException> DOWN =
      (key, load) -> {
        throw new IOException("down");
      };

  private final Region region = Region.shared(Topology.STANDALONE);

  private CacheBuilder<Integer, Integer> options(Tidemark instance) {
    return instance.cache(name, Integer.class, Integer.class);
  }

  @Test
  void copyFromRedisDoesNotOutliveItsEntry() {
    var onB = cache(instance(region));
    options(instance(region)).ttl(Duration.ofSeconds(2)).build().get(1, database.loader());
    assertThat(onB.getIfPresent(1)).isEqualTo(1);

    // This cache's own TTL is ten minutes.
    await().until(() -> onB.getIfPresent(1) == null);
    await().until(() -> !region.holds(name, 1));
  }

  @Test
  void afterLocalTtlTheValueComesFromRedis() {
    Metered instance = own(Metered.of(region.client()));
    var cache = options(instance.tidemark()).localTtl(Duration.ofMillis(20)).build();
    await().until(() -> cache.get(1, database.loader()) == 1 && instance.requests("l2") >= 2);
    assertThat(database.reads()).isEqualTo(1);
  }

  @Test
  void absenceIsSharedWithItsShortTtlAndItsTags() {
    Tidemark b = instance(region);
    cache(instance(region))
        .get(
            1,
            (key, load) -> {
              load.tag(tag);
              return null;
            });
    assertThat(cache(b).get(1, database.loader())).isNull();
    assertThat(Replies.await(region.link().commands().pttl(region.entryKey(name, 1))))
        .isBetween(1L, 30_000L);

    applied(region.publisher.invalidateTags(tag), b);
    assertThat(cache(b).get(1, database.loader())).isEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource
  void expiredEntryIsServedStaleUntilItIsInvalidated(Scope scope) throws IOException {
    Tidemark b = instance(region);
    var onA = options(instance(region)).ttl(Duration.ofMillis(200)).staleIfError(PATIENCE).build();
    onA.get(1, database.loader(tag));
    await().until(() -> onA.getIfPresent(1) == null);
    var onError = options(b).staleIfError(PATIENCE).build();
    var revalidating = options(b).staleWhileRevalidate(PATIENCE).build();
    assertThat(onError.get(1, DOWN)).isEqualTo(1);
    assertThat(revalidating.get(1, DOWN)).isEqualTo(1);

    applied(region.publisher.publish(scope.of(name, 1, tag)), b);

    assertThatThrownBy(() -> onError.get(1, DOWN)).hasMessage("down");
    assertThatThrownBy(() -> revalidating.get(1, DOWN)).hasMessage("down");
  }
}
