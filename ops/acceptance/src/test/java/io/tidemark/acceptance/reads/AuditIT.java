package io.tidemark.acceptance.reads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.acceptance.Fixture;
import io.tidemark.acceptance.Region;
import io.tidemark.client.Loader;
import io.tidemark.client.TaggedCache;
import io.tidemark.stack.Topology;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The audit tells a missing tag from an invalidation that is on its way. */
class AuditIT extends Fixture {
  record Colours(Set<String> names) {}

  private final Region region = Region.shared(Topology.STANDALONE);
  private final Metered reader =
      own(Metered.of(region.client().maxStaleness(Duration.ofSeconds(3))));
  private final TaggedCache<Integer, Integer> cache =
      reader.tidemark().cache(name, Integer.class, Integer.class).audit(1).showKeys().build();

  @Test
  void loaderThatForgotATagIsCaughtAndNamed() {
    Loader<Integer, Integer, RuntimeException> forgetful = database.loader(tag + "-brand");
    cache.get(7, forgetful);
    database.write(7);
    applied(region.publisher.invalidateTags(tag + "-price"), reader.tidemark());

    await().until(() -> cache.get(7, forgetful) == 1 && audits("mismatch") > 0);

    JsonNode audit =
        await()
            .until(
                () ->
                    region
                        .invalidator
                        .getJson("/api/v1/namespaces/shop/status")
                        .findValue("lastMismatch"),
                found -> found != null && found.isObject());
    assertThat(audit).hasToString("{\"key\":\"7\",\"tags\":[\"" + tag + "-brand\"]}");
  }

  @Test
  void correctLoaderIsNeverAccusedUnderHeavyWrites() {
    Loader<Integer, Integer, RuntimeException> loader =
        (key, load) -> database.<Integer>loader(tag + key).load(key, load);

    AtomicInteger reads = new AtomicInteger();
    AtomicBoolean done = new AtomicBoolean();
    // Each round commits every row before it publishes any, so caches are often behind.
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              while (!done.get()) {
                keys(200).forEach(database::write);
                keys(200).forEach(key -> region.publisher.invalidateTags(tag + key).join());
              }
            });
    try {
      await()
          .pollInterval(Duration.ofMillis(1))
          .untilAsserted(
              () -> {
                // Keys early in a round are mostly current, and late ones mostly are not.
                cache.get(reads.getAndIncrement() % 5 * 49, loader);
                assertThat(List.of(audits("inconclusive"), audits("consistent")))
                    .allMatch(count -> count >= 10);
              });
    } finally {
      done.set(true);
    }
    writer.join();
    assertThat(audits("mismatch")).isZero();
  }

  @Test
  void differenceWaitsForAnInvalidationThatIsPublishedLate() {
    cache.get(1, database.loader(tag));
    database.write(1);
    await().until(() -> cache.get(1, database.loader(tag)) == 1 && database.reads() > 1);

    applied(region.publisher.invalidateTags(tag), reader.tidemark());

    await().until(() -> audits("inconclusive") > 0);
    assertThat(audits("mismatch")).isZero();
  }

  @Test
  void setInAnotherOrderIsConsistent() {
    var colours = reader.tidemark().cache(name, Integer.class, Colours.class).audit(1).build();
    colours.get(1, (key, load) -> new Colours(new LinkedHashSet<>(List.of("red", "blue"))));
    await()
        .until(
            () -> {
              colours.get(
                  1, (key, load) -> new Colours(new LinkedHashSet<>(List.of("blue", "red"))));
              return audits("consistent") > 0;
            });
  }

  private double audits(String result) {
    return reader.meters().get("tidemark.audits").tag("result", result).functionCounter().count();
  }
}
