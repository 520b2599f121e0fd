package io.tidemark.differential.wiring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.differential.harness.Background;
import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Run;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;

/** Code that uses a {@code Cache} directly. */
class CacheApiIT extends Differential {
  private interface Scenario {
    void play(Run run, Cache a, Cache b) throws Exception;
  }

  private static ThrowingConsumer<Run> onOwnCache(Scenario scenario) {
    return run ->
        scenario.play(
            run,
            run.a(CacheManager.class).getCache("direct" + run.id),
            run.b(CacheManager.class).getCache("direct" + run.id));
  }

  private static void compare(Scenario scenario) {
    SHARED.compareWithRedis(onOwnCache(scenario));
  }

  @Test
  void aPutAfterAMissIsSeenByBoth() {
    compare(
        (run, a, b) -> {
          assertThat(a.get(1)).isNull();
          a.put(1, "tea");
          assertThat(a.get(1).get()).isEqualTo("tea");
          run.hear();
          assertThat(b.get(1).get()).isEqualTo("tea");
          assertThat(b.retrieve(1).get()).extracting("value").isEqualTo("tea");
        });
  }

  @Test
  void anInstanceThatHasHeardOfAPutFindsItsValue() {
    compare(
        (run, a, b) -> {
          for (int key = 0; key < 30; key++) {
            a.put(key, "tea");
            run.hear();
            assertThat(b.get(key, String.class)).as("key %d on B", key).isEqualTo("tea");
          }
        });
  }

  @Test
  void aNullThatWasPutIsNotAMiss() {
    compare(
        (run, a, b) -> {
          a.put(1, null);
          run.hear();
          assertThat(List.of(a, b)).allSatisfy(cache -> assertThat(cache.get(1).get()).isNull());
        });
  }

  @Test
  void aValueComesBackAsTheTypeThatIsAskedFor() {
    compare(
        (run, a, b) -> {
          a.put(1, new Session("ann", new ArrayList<>()));
          run.hear();
          assertThat(b.get(1, Session.class).user()).isEqualTo("ann");
          assertThat(b.get(1, Serializable.class)).isInstanceOf(Session.class);
          assertThatThrownBy(() -> b.get(1, String.class))
              .isInstanceOf(IllegalStateException.class);
        });
  }

  @Test
  void changesAfterAPutOrAGetReachNobody() {
    compare(
        (run, a, b) -> {
          Session session = new Session("ann", new ArrayList<>(List.of("read")));
          a.put(1, session);
          session.roles().add("write");
          run.hear();
          for (Cache cache : List.of(a, b, a, b)) {
            List<String> roles = cache.get(1, Session.class).roles();
            assertThat(roles).containsExactly("read");
            roles.clear();
          }
        });
  }

  @Test
  void putIfAbsentKeepsTheFirstValue() {
    compare(
        (run, a, b) -> {
          assertThat(a.putIfAbsent(1, "first")).isNull();
          assertThat(a.putIfAbsent(1, "second").get()).isEqualTo("first");
          run.hear();
          assertThat(b.putIfAbsent(1, "third").get()).isEqualTo("first");
          run.hear();
          assertThat(List.of(a.get(1).get(), b.get(1).get())).containsOnly("first");
        });
  }

  @Test
  void aCounterThatInstancesTakeTurnsToRaiseLosesNothing() {
    compare(
        (run, a, b) -> {
          for (Cache cache : List.of(a, a, b, a, b, b)) {
            Integer attempts = cache.get("attempts", Integer.class);
            cache.put("attempts", attempts == null ? 1 : attempts + 1);
            run.hear();
          }
          assertThat(a.get("attempts", Integer.class)).isEqualTo(6);
        });
  }

  @Test
  void getWithALoaderLoadsOnceAndWrapsItsFailure() {
    compare(
        (run, a, b) -> {
          IOException failure = new IOException("no route");
          assertThatThrownBy(
                  () ->
                      a.get(
                          1,
                          () -> {
                            throw failure;
                          }))
              .isInstanceOf(Cache.ValueRetrievalException.class)
              .cause()
              .isSameAs(failure);
          for (Cache cache : List.of(a, b, a)) {
            assertThat(cache.get(1, () -> run.source.loaded("tea"))).isEqualTo("tea");
          }
          run.expectLoads("for three reads", 1);
        });
  }

  @Test
  void evictTakesOneKeyAndClearTakesAll() {
    compare(
        (run, a, b) -> {
          a.put(1, "tea");
          a.put(2, "cake");
          run.hear();
          b.evict(1);
          run.hear();
          assertThat(a.get(1)).isNull();
          assertThat(a.get(2, String.class)).isEqualTo("cake");
          b.clear();
          run.hear();
          assertThat(a.get(2)).isNull();
        });
  }

  @ParameterizedTest(name = "after {0} misses")
  @ValueSource(ints = {1, 10_001})
  void aValueReadBeforeAnEvictionIsNotCachedByALatePut(int misses) {
    SHARED.compareWithUncached(
        onOwnCache(
            (run, a, b) -> {
              for (int key = 0; key < misses; key++) {
                assertThat(a.get(key)).isNull();
              }
              Background.run(() -> a.evict(0)).result();
              run.hear();
              a.put(0, "old");
              run.hear();
              assertThat(a.get(0)).as("on A").isNull();
              assertThat(b.get(0)).as("on B").isNull();
            }));
  }

  record Session(String user, List<String> roles) implements Serializable {}
}
