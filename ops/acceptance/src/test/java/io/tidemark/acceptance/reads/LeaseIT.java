package io.tidemark.acceptance.reads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.SetArgs;
import io.tidemark.Target;
import io.tidemark.acceptance.Caller;
import io.tidemark.acceptance.Gate;
import io.tidemark.acceptance.OnBothTopologies;
import io.tidemark.client.Loader;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.Replies;
import io.tidemark.stack.Hold;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One load per key per region. */
class LeaseIT extends OnBothTopologies {
  @Test
  void fortyCallersOnFourInstancesMakeOneLoad() {
    Gate gate = new Gate();
    List<Metered> instances = keys(4).stream().map(i -> own(Metered.of(region.client()))).toList();
    List<Caller<Integer>> callers = new ArrayList<>();
    for (Metered instance : instances) {
      var cache = cache(instance.tidemark());
      keys(10).forEach(i -> callers.add(Caller.start(() -> cache.get(1, database.loader(gate)))));
    }
    await().until(() -> instances.stream().mapToLong(i -> i.incidents("lease_wait")).sum() == 3);
    gate.open();

    assertThat(callers).allMatch(caller -> caller.result() == 1);
    assertThat(database.reads()).isEqualTo(1);
    await().until(() -> leases().isEmpty());
  }

  /**
   * A waiter that nobody woke would look again after two seconds, and these rounds take a minute.
   */
  @Test
  @Timeout(30)
  void waiterIsWokenWhenTheValueLands() {
    var onA = cache(instance(region));
    Metered b = own(Metered.of(region.client()));
    var onB = cache(b.tidemark());
    for (int key : keys(30)) {
      Gate gate = new Gate();
      Caller.start(() -> onA.get(key, database.loader(gate)));
      gate.awaitArrival();
      var waiter = onB.getAsync(key, (k, load) -> completedFuture(-1));
      await().pollInterval(Duration.ofMillis(1)).until(() -> b.incidents("lease_wait") > key);
      gate.open();
      assertThat(waiter.join()).isEqualTo(1);
    }
  }

  @Test
  void valueThatLandsBeforeTheLeaseIsTakenIsNotLoadedAgain() {
    var onA = cache(instance(region));
    var onB = cache(instance(region));
    Hold acquire = own(region.redis.faults().holdRequest(new String(leaseKey(), UTF_8)));
    var late = Caller.start(() -> onB.get(1, database.loader()));
    acquire.awaitHeld();
    onA.get(1, database.loader());
    acquire.release();

    assertThat(late.result()).isEqualTo(1);
    assertThat(database.reads()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void holderThatLostItsLeaseLeavesTheNextOwnersAlone(boolean stores) {
    cache(instance(region))
        .get(
            1,
            (key, load) -> {
              giveLeaseToAnother();
              load.ttl(Duration.ofMinutes(stores ? 1 : 0));
              return 1;
            });
    assertThat(region.holds(name, 1)).isEqualTo(stores);
    assertThat(Replies.await(region.link().commands().del(leaseKey()))).isEqualTo(1);
  }

  @Test
  void waitForALeaseEndsAtTheSource() {
    Metered instance = own(Metered.of(region.client()));
    var options = instance.tidemark().cache(name, Integer.class, Integer.class);
    var cache = options.loadTimeout(Duration.ofMillis(500)).build();
    giveLeaseToAnother();

    assertThat(cache.get(1, database.loader())).isEqualTo(1);
    assertThat(instance.incidents("lease_wait")).isEqualTo(1);
    assertThat(Replies.await(region.link().commands().del(leaseKey()))).isEqualTo(1);
  }

  @Test
  void failureStaysOnItsInstanceAndTheWaiterLoads() {
    var onA = cache(instance(region));
    Metered b = own(Metered.of(region.client()));
    Gate gate = new Gate();
    Loader<Integer, Integer, IOException> failing =
        (key, load) -> {
          gate.pass();
          throw new IOException();
        };
    var holder = Caller.start(() -> onA.get(1, failing));
    gate.awaitArrival();
    var onB = cache(b.tidemark());
    var waiter = Caller.start(() -> onB.get(1, database.loader()));
    await().until(() -> b.incidents("lease_wait") == 1);
    gate.open();

    assertThatThrownBy(holder::result).hasCauseInstanceOf(IOException.class);
    assertThat(waiter.result()).isEqualTo(1);
    assertThat(leases()).isEmpty();
  }

  @Test
  void oneInstanceRefreshesAndTheOtherTakesItsValue() {
    var onA = revalidating(instance(region));
    var onB = revalidating(instance(region));
    onA.get(
        1,
        (key, load) -> {
          load.ttl(Duration.ofMillis(200));
          return 0;
        });
    await().until(() -> onA.getIfPresent(1) == null);
    Gate gate = new Gate();
    assertThat(onA.get(1, database.loader(gate))).isZero();
    gate.awaitArrival();
    await().during(Duration.ofMillis(200)).until(() -> onB.get(1, database.loader()) == 0);
    gate.open();

    await().until(() -> onB.get(1, database.loader()) == 1);
    assertThat(database.reads()).isEqualTo(1);
  }

  private TaggedCache<Integer, Integer> revalidating(Tidemark instance) {
    return instance
        .cache(name, Integer.class, Integer.class)
        .staleWhileRevalidate(PATIENCE)
        .build();
  }

  private void giveLeaseToAnother() {
    byte[] owner = "another:1:".getBytes(UTF_8);
    Replies.await(region.link().commands().set(leaseKey(), owner, SetArgs.Builder.ex(100)));
  }

  private byte[] leaseKey() {
    return region.bucketOf(name, 1).lease(TargetId.of(new Target.Key(name, "1")));
  }

  private List<String> leases() {
    return region.keysContaining(":l:k:*" + name);
  }
}
