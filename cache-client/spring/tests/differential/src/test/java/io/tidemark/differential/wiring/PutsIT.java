package io.tidemark.differential.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Run;
import io.tidemark.differential.harness.Source;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.stereotype.Service;

/** Puts beside loaders, and annotations in combination. */
class PutsIT extends Differential {
  @Test
  void aCachedMethodPutsInAnotherCacheAndIsCachedItself() {
    SHARED.compareWithRedis(
        run -> {
          warm(run);
          run.expectOnBoth(
              Methods.class,
              methods -> methods.list(run.id, () -> methods.save(run.id, "ann")),
              "list");
          run.hear();
          run.expectOnBoth(Methods.class, methods -> methods.list(run.id, () -> {}), "list");
          run.expectOnBoth(Methods.class, methods -> methods.byId(run.id), "ann");
          run.expectLoads("of the list", 1);
        });
  }

  @Test
  void aCachedMethodPutsAnotherKeyOfItsOwnCache() {
    SHARED.compareWithRedis(
        run -> {
          Cache lists = run.a(CacheManager.class).getCache("userLists");
          run.a(Methods.class).list(run.id, () -> lists.put(run.id + 1, "next list"));
          run.hear();
          run.expectOnBoth(Methods.class, methods -> methods.list(run.id, () -> {}), "list");
          run.expectLoads("of the list", 1);
          run.expectOnBoth(
              Methods.class, methods -> methods.list(run.id + 1, () -> {}), "next list");
        });
  }

  @Test
  void aCachedMethodPutsItsOwnKey() {
    SHARED.compareWithRedis(
        run -> {
          Cache lists = run.a(CacheManager.class).getCache("userLists");
          assertThat(run.a(Methods.class).list(run.id, () -> lists.put(run.id, "list")))
              .isEqualTo("list");
          run.hear();
          run.expectOnBoth(Methods.class, methods -> methods.list(run.id, () -> {}), "list");
          run.expectLoads("where the put races the load", 1, 1);
        });
  }

  @Test
  void oneMethodPutsInTwoCaches() {
    SHARED.compareWithRedis(
        run -> {
          warm(run);
          String name = "ann" + run.id;
          run.a(Methods.class).saveUnderBoth(run.id, name);
          run.hear();
          run.expectOnBoth(Methods.class, methods -> methods.byId(run.id), name);
          run.expectOnBoth(Methods.class, methods -> methods.byName(name), name);
          run.expectLoads("where each put invalidates another cache", 0, 4);
        });
  }

  @Test
  void oneMethodPutsAValueAndClearsTheLists() {
    SHARED.compareWithRedis(
        run -> {
          warm(run);
          run.a(Methods.class).list(run.id, () -> {});
          run.a(Methods.class).saveAndClearLists(run.id, "ann");
          run.hear();
          run.expectOnBoth(
              CacheManager.class, caches -> caches.getCache("userLists").get(run.id), null);
          run.expectOnBoth(Methods.class, methods -> methods.byId(run.id), "ann");
          run.expectLoads("where another cache is cleared", 1, 2);
        });
  }

  @Test
  void oneMethodClearsACacheFirstAndThenPutsInIt() {
    SHARED.compareWithRedis(
        run -> {
          run.a(Methods.class).save(run.id + 1, "bob");
          run.a(Methods.class).replaceAll(run.id, "ann");
          run.hear();
          run.expectOnBoth(Methods.class, methods -> methods.byId(run.id), "ann");
          run.expectOnBoth(Methods.class, methods -> methods.byId(run.id + 1), null);
        });
  }

  @Test
  void aMethodThatIsCacheableAndPutsAlwaysRuns() {
    SHARED.compareWithRedis(
        run -> {
          String name = "ann" + run.id;
          for (int i = 0; i < 2; i++) {
            assertThat(run.a(Methods.class).lookUpAndPut(run.id, name)).isEqualTo(name);
            run.hear();
          }
          run.expectLoads("for two calls", 2);
          run.expectOnBoth(Methods.class, methods -> methods.byId(run.id), name);
          run.expectOnBoth(Methods.class, methods -> methods.byName(name), name);
        });
  }

  @Test
  void aMethodThatIsCacheableAndEvictsDoesSoOnAHitToo() {
    SHARED.compareWithRedis(
        run -> {
          run.source.write(run.id, "ann");
          for (int i = 0; i < 2; i++) {
            run.b(Methods.class).list(run.id, () -> {});
            assertThat(run.a(Methods.class).readAndEvictList(run.id)).isEqualTo("ann");
            run.hear();
            run.expectOnBoth(
                CacheManager.class, caches -> caches.getCache("userLists").get(run.id), null);
          }
          run.expectLoads("of one user and two lists", 3);
        });
  }

  @Test
  void aMethodWithTwoCachesFillsBoth() {
    SHARED.compareWithRedis(
        run -> {
          run.source.write(run.id, "ann");
          run.expectOnBoth(Methods.class, methods -> methods.inTwoCaches(run.id), "ann");
          run.expectOnBoth(Methods.class, methods -> methods.byId(run.id), "ann");
          run.expectOnBoth(Methods.class, methods -> methods.byName("user" + run.id), "ann");
          run.expectLoads("for three methods", 1);
        });
  }

  @Test
  void aPutThatUnlessRefusesLeavesTheOldValue() {
    SHARED.compareWithRedis(
        run -> {
          run.a(Methods.class).save(run.id, "ann");
          run.a(Methods.class).saveUnlessEmpty(run.id, "");
          run.hear();
          run.expectOnBoth(Methods.class, methods -> methods.byId(run.id), "ann");
        });
  }

  private static void warm(Run run) {
    run.a(Methods.class).byId(-run.id);
    run.b(Methods.class).byId(-run.id - 1);
    run.a(Methods.class).byName("a" + run.id);
    run.b(Methods.class).byName("b" + run.id);
    run.forgetLoads();
  }

  @Service
  static class Methods {
    @Autowired private Source source;

    @Cacheable("usersById")
    public String byId(int id) {
      return source.read(id);
    }

    @Cacheable("usersByName")
    public String byName(String name) {
      return source.read(name);
    }

    @Cacheable(cacheNames = "userLists", key = "#id")
    public String list(int id, Runnable inside) {
      inside.run();
      return source.loaded("list");
    }

    @CachePut(cacheNames = "usersById", key = "#id")
    public String save(int id, String name) {
      return name;
    }

    @CachePut(cacheNames = "usersById", key = "#id", unless = "#result.isEmpty()")
    public String saveUnlessEmpty(int id, String name) {
      return name;
    }

    @Caching(
        put = {
          @CachePut(cacheNames = "usersById", key = "#id"),
          @CachePut(cacheNames = "usersByName", key = "#result")
        })
    public String saveUnderBoth(int id, String name) {
      return name;
    }

    @Caching(
        put = @CachePut(cacheNames = "usersById", key = "#id"),
        evict = @CacheEvict(cacheNames = "userLists", allEntries = true))
    public String saveAndClearLists(int id, String name) {
      return name;
    }

    @Caching(
        put = @CachePut(cacheNames = "usersById", key = "#id"),
        evict = @CacheEvict(cacheNames = "usersById", allEntries = true, beforeInvocation = true))
    public String replaceAll(int id, String name) {
      return name;
    }

    @Caching(
        cacheable = @Cacheable(cacheNames = "usersByName", key = "#name"),
        put = @CachePut(cacheNames = "usersById", key = "#id"))
    public String lookUpAndPut(int id, String name) {
      return source.loaded(name);
    }

    @Caching(cacheable = @Cacheable("usersById"), evict = @CacheEvict("userLists"))
    public String readAndEvictList(int id) {
      return source.read(id);
    }

    @Caching(
        cacheable = {
          @Cacheable("usersById"),
          @Cacheable(cacheNames = "usersByName", key = "'user' + #id")
        })
    public String inTwoCaches(int id) {
      return source.read(id);
    }
  }
}
