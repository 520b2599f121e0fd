package io.tidemark.differential.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Run;
import io.tidemark.differential.harness.Source;
import io.tidemark.spring.InvalidateTags;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/**
 * The cache is the only place where a value is kept, and the method that reads it returns null.
 *
 * <p>Tidemark may run that method once for the key in each instance, and discard its result, if a
 * tag or another cache has been invalidated since the put. It may also do so if the method has
 * never run in the instance and anything else has been invalidated.
 */
class OneTimeCodeIT extends Differential {
  enum Meanwhile {
    NOTHING(0, codes -> {}),
    ANOTHER_KEY_IS_EVICTED(0, codes -> codes.consume(-1)),
    ANOTHER_KEY_IS_PUT(0, codes -> codes.issue(-1, "other")),
    ANOTHER_CACHE_HAS_AN_EVICTION(2, Codes::evictElsewhere),
    ANOTHER_CACHE_IS_CLEARED(2, Codes::clearElsewhere),
    A_TAG_IS_INVALIDATED(2, Codes::invalidateTag);

    final int extraLoads;
    final Consumer<Codes> action;

    Meanwhile(int extraLoads, Consumer<Codes> action) {
      this.extraLoads = extraLoads;
      this.action = action;
    }
  }

  @ParameterizedTest
  @EnumSource
  void theCodeSurvivesWhen(Meanwhile meanwhile) {
    SHARED.compareWithRedis(
        run -> {
          warm(run);
          survives(run, meanwhile, codes -> codes.read(run.id), meanwhile.extraLoads);
        });
  }

  @Test
  void aMethodThatHasNeverRunReadsItAfterAnEvictionInTheSameCache() {
    SHARED.compareWithRedis(
        run -> survives(run, Meanwhile.ANOTHER_KEY_IS_EVICTED, codes -> codes.readOnce(run.id), 2));
  }

  @Test
  void aMethodThatHasNeverRunReadsItAfterAnEvictionInAnotherCache() {
    SHARED.compareWithRedis(
        run ->
            survives(
                run,
                Meanwhile.ANOTHER_CACHE_HAS_AN_EVICTION,
                codes -> codes.readUnlessNull(run.id),
                2));
  }

  @Test
  void aFutureReadsIt() {
    SHARED.compareWithRedis(
        run ->
            survives(
                run,
                Meanwhile.ANOTHER_CACHE_HAS_AN_EVICTION,
                codes -> codes.readLater(run.id).join(),
                2));
  }

  @Test
  void aMethodThatThrowsWhenThereIsNoCodeReadsIt() {
    SHARED.compareWithRedis(
        run ->
            survives(
                run, Meanwhile.ANOTHER_CACHE_HAS_AN_EVICTION, codes -> codes.require(run.id), 2));
  }

  @Test
  void theCacheItselfGivesIt() {
    SHARED.compareWithRedis(
        run -> {
          run.a(Codes.class).issue(run.id, "1234");
          Stream.of(Meanwhile.values())
              .forEach(meanwhile -> meanwhile.action.accept(run.b(Codes.class)));
          run.hear();
          run.expectOnBoth(
              CacheManager.class,
              caches -> caches.getCache("codes").get(run.id, String.class),
              "1234");
        });
  }

  private static void survives(
      Run run, Meanwhile meanwhile, Function<Codes, String> read, int extraLoads) {
    run.a(Codes.class).issue(run.id, "1234");
    run.hear();
    meanwhile.action.accept(run.b(Codes.class));
    run.hear();
    run.expectOnBoth(Codes.class, read, "1234");
    run.expectLoads("for the first reads", 0, extraLoads);
    run.expectOnBoth(Codes.class, read, "1234");
    run.expectLoads("for the next reads", 0);
  }

  @Test
  void itReplacesACachedNullAndAnOlderCodeAndIsGoneOnceConsumed() {
    SHARED.compareWithRedis(
        run -> {
          run.expectOnBoth(Codes.class, codes -> codes.read(run.id), null);
          for (String code : List.of("1234", "5678")) {
            run.a(Codes.class).issue(run.id, code);
            run.hear();
            run.expectOnBoth(Codes.class, codes -> codes.read(run.id), code);
          }
          run.b(Codes.class).consume(run.id);
          run.hear();
          run.expectOnBoth(Codes.class, codes -> codes.read(run.id), null);
        });
  }

  @Test
  void itsOwnInstanceReadsItAtOnce() {
    SHARED.compareWithRedis(
        run -> {
          Codes codes = run.a(Codes.class);
          for (int i = 0; i < 10; i++) {
            codes.issue(run.id, "code " + i);
            assertThat(codes.read(run.id)).isEqualTo("code " + i);
          }
        });
  }

  @Test
  void twoHundredCodesAreAllThereAfterwards() {
    SHARED.compareWithRedis(
        run -> {
          warm(run);
          int[] users = IntStream.range(run.id, run.id + 200).toArray();
          for (int user : users) {
            (user % 2 == 0 ? run.a(Codes.class) : run.b(Codes.class)).issue(user, "code " + user);
          }
          run.hear();
          for (int user : users) {
            run.expectOnBoth(Codes.class, codes -> codes.read(user), "code " + user);
          }
          run.expectLoads("for the reads", 0);
        });
  }

  private static void warm(Run run) {
    run.a(Codes.class).read(run.id + 998);
    run.b(Codes.class).read(run.id + 999);
    run.forgetLoads();
  }

  @Service
  @CacheConfig(cacheNames = "codes")
  static class Codes {
    @Autowired private Source source;

    @CachePut(key = "#user")
    public String issue(int user, String code) {
      return code;
    }

    @Cacheable
    public String read(int user) {
      return source.loaded(null);
    }

    @Cacheable
    public String readOnce(int user) {
      return source.loaded(null);
    }

    @Cacheable(unless = "#result == null")
    public String readUnlessNull(int user) {
      return source.loaded(null);
    }

    @Cacheable
    public CompletableFuture<String> readLater(int user) {
      return CompletableFuture.completedFuture(source.loaded(null));
    }

    @Cacheable
    public String require(int user) {
      throw source.loaded(new NoSuchElementException("no code"));
    }

    @CacheEvict
    public void consume(int user) {}

    @CacheEvict("elsewhere")
    public void evictElsewhere() {}

    @CacheEvict(cacheNames = "elsewhere", allEntries = true)
    public void clearElsewhere() {}

    @InvalidateTags("elsewhere")
    public void invalidateTag() {}
  }
}
