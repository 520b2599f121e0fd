package io.tidemark.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.context.ContextRegistry;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** What follows a load, or its caller, onto another thread. */
class StartedThreadsTest extends WithoutRedis {
  private static final ThreadLocal<Integer> TENANT = new ThreadLocal<>();

  @Test
  void aPartThatIsReadOnAThreadTheLoaderStartedIsInherited() {
    var parts = cache("parts").build();
    var pages = cache("pages").build();
    pages.get(
        1, (key, load) -> call(() -> call(() -> parts.get(1, counting("part"))).result()).result());
    assertThat(pages.getIfPresent(1)).isEqualTo(1);

    invalidateTag("part");

    assertThat(pages.getIfPresent(1)).isNull();
  }

  @Test
  void aPoolsThreadLeavesTheLoadThatStartedItWhenThatEnds() throws Exception {
    var cache = cache().build();
    ExecutorService pool = Executors.newSingleThreadExecutor();
    try {
      cache.get(
          1,
          (key, load) ->
              pool.submit(() -> tidemark.instance().context().isInherited() ? 1 : 0).get());

      assertThat(cache.getIfPresent(1)).isEqualTo(1);
      assertThat(pool.submit(() -> tidemark.instance().context()).get()).isSameAs(Context.NONE);
    } finally {
      pool.shutdown();
    }
  }

  @Test
  void aThreadThatTheLoaderLeavesBehindMayReadItsKey() {
    var cache = cache().build();
    var behind = new AtomicReference<Call<Integer>>();

    cache.get(
        1,
        (key, load) -> {
          behind.set(call(() -> cache.get(1, counting())).untilWaiting());
          return 7;
        });

    assertThat(behind.get().result()).isEqualTo(7);
  }

  @Test
  void anAsynchronousLoaderSeesItsCallersRegisteredThreadLocals() {
    var cache = cache().build();
    ContextRegistry.getInstance().registerThreadLocalAccessor("tenant", TENANT);
    try {
      for (int tenant = 1; tenant <= 2; tenant++) {
        TENANT.set(tenant);
        var read =
            cache.getAsync(tenant, (key, load) -> CompletableFuture.completedFuture(TENANT.get()));
        assertThat(read.join()).isEqualTo(tenant);
      }
    } finally {
      TENANT.remove();
      ContextRegistry.getInstance().removeThreadLocalAccessor("tenant");
    }
  }
}
