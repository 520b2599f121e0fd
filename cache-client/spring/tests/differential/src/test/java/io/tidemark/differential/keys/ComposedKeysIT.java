package io.tidemark.differential.keys;

import static io.tidemark.differential.keys.KeyCase.identity;

import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Run;
import io.tidemark.differential.harness.Source;
import io.tidemark.spring.CacheTags;
import io.tidemark.spring.InvalidateTags;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** Keys that Spring makes from several arguments or from an expression, and tags made from data. */
class ComposedKeysIT extends Differential {
  @Test
  void severalArguments() {
    KeyCase.<Methods, List<String>>of(
            Methods.class,
            (methods, key) -> methods.byPair(key.get(0), key.get(1)),
            (methods, key) -> methods.evictPair(key.get(0), key.get(1)))
        .keys(() -> Arrays.asList("de", null), () -> Arrays.asList(null, "de"))
        .worksAsOnRedis();
  }

  @Test
  void argumentsThatJoinToTheSameText() {
    KeyCase.<Methods, List<String>>of(
            Methods.class,
            (methods, key) -> methods.byPair(key.get(0), key.get(1)),
            (methods, key) -> methods.evictPair(key.get(0), key.get(1)))
        .keys(() -> List.of("a, b", "c"), () -> List.of("a", "b, c"))
        .worksAsUncached();
  }

  @Test
  void aListInAnExpression() {
    KeyCase.of(Methods.class, Methods::byExpression, Methods::evictExpression)
        .keys(() -> 1, () -> 2)
        .worksAsOnRedis();
  }

  @Test
  void anIntALongAndTheirTextAreOneKey() {
    SHARED.compareWithRedis(
        run -> {
          run.source.write("42", "first");
          run.a(Methods.class).byNumber(42);
          run.expectOnBoth(Methods.class, methods -> methods.byNumber(42L), "first");
          run.expectOnBoth(Methods.class, methods -> methods.byNumber("42"), "first");
          run.expectLoads("of the three", 1);

          run.source.write("42", "changed");
          run.b(Methods.class).evictNumber("42");
          run.hear();
          run.expectOnBoth(Methods.class, methods -> methods.byNumber(42), "changed");
        });
  }

  @Test
  void aKeyThatItsCallerChangesAfterwardsKeepsItsEntry() {
    SHARED.compareWithRedis(
        run -> {
          run.source.write("[1]", "one");
          run.source.write("[1, 2]", "two");
          List<Integer> key = new ArrayList<>(List.of(1));
          run.a(Methods.class).byNumber(key);
          key.add(2);
          run.expectOnBoth(Methods.class, methods -> methods.byNumber(key), "two");
          run.expectOnBoth(Methods.class, methods -> methods.byNumber(List.of(1)), "one");
          run.expectLoads("of two keys", 2);
        });
  }

  static Stream<Named<String>> tags() {
    return Stream.of(
        Named.of("empty", ""),
        Named.of("blank", " "),
        Named.of("1,100 bytes", "x".repeat(1100)),
        Named.of("control characters", "a\nb\0"),
        Named.of("a lone surrogate", "\uD83C"),
        Named.of("a reserved prefix", "tidemark:tea"));
  }

  @ParameterizedTest
  @MethodSource("tags")
  void anyTextIsATag(String tag) {
    SHARED.compareWithUncached(
        run -> {
          run.source.write(run.id, "first");
          run.expectOnBoth(Methods.class, methods -> methods.tagged(run.id, tag), "first");
          run.expectLoads("on two instances", 1);

          run.source.write(run.id, "changed");
          run.b(Methods.class).invalidate(tag);
          run.hear();
          run.expectOnBoth(Methods.class, methods -> methods.tagged(run.id, tag), "changed");
        });
  }

  @Test
  void aTagThatFailsDoesNotCancelAnEviction() {
    SHARED.compareWithRedis(
        run -> {
          run.source.write("" + run.id, "first");
          run.a(Methods.class).byNumber(run.id);

          run.source.write("" + run.id, "changed");
          // The caller may be told of the failure.
          Run.outcome(() -> run.b(Methods.class).evictWithBadTag(run.id));
          run.hear();
          run.expectOnBoth(Methods.class, methods -> methods.byNumber(run.id), "changed");
        });
  }

  @Service
  static class Methods {
    @Autowired private Source source;

    @Cacheable("byPair")
    public String byPair(String first, String second) {
      return source.read(identity(Arrays.asList(first, second)));
    }

    @CacheEvict("byPair")
    public void evictPair(String first, String second) {}

    @Cacheable(cacheNames = "byExpression", key = "{'de', #id}")
    public String byExpression(int id) {
      return source.read(identity(id));
    }

    @CacheEvict(cacheNames = "byExpression", key = "{'de', #id}")
    public void evictExpression(int id) {}

    @Cacheable("byNumber")
    public String byNumber(Object key) {
      return source.read(key.toString());
    }

    @CacheEvict("byNumber")
    public void evictNumber(Object key) {}

    @CacheEvict("byNumber")
    @InvalidateTags("#result.noSuchProperty")
    public String evictWithBadTag(int key) {
      return "saved";
    }

    @Cacheable(cacheNames = "byTag", key = "#id")
    @CacheTags("#tag")
    public String tagged(int id, String tag) {
      return source.read(id);
    }

    @InvalidateTags("#tag")
    public void invalidate(String tag) {}
  }
}
