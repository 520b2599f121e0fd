package io.tidemark.springtest;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.client.Load;
import io.tidemark.spring.CurrentLoad;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;

class AnnotationsTest extends InMemory {
  private final Product first = source.write(1, "v1");

  @Test
  void everyFormOfResultIsCached() {
    for (int i = 0; i < 2; i++) {
      assertThat(catalog.find(1)).isEqualTo(first);
      assertThat(catalog.findSync(1)).isEqualTo(first);
      assertThat(catalog.findOptional(1)).contains(first);
      assertThat(catalog.find(2)).isNull();
      assertThat(catalog.findOptional(3)).isEmpty();
      assertThat(catalog.findAll()).containsExactly(first);
    }
    assertThat(source.reads).hasValue(4);
  }

  @Test
  void conditionAndUnlessKeepValuesOut() {
    source.write(-1, "negative");
    source.write(2, "draft");
    for (long id : new long[] {-1, -1, 2, 2, 1, 1}) {
      assertThat(catalog.findPublished(id).id()).isEqualTo(id);
    }
    assertThat(source.reads).hasValue(5);
  }

  @Test
  void aKeyCanBeOneOfSeveralArguments() {
    catalog.findUnless("v1", 1);
    assertThat(app.cache("products").get(1L)).isNull();

    catalog.findUnless("draft", 1);
    assertThat(app.cache("products").get(1L)).isNotNull();
  }

  @Test
  void anExceptionIsThrownAsItIsAndLeavesNothingBehind() {
    Load outside = CurrentLoad.get();

    assertThatThrownBy(() -> catalog.findOrThrow(1)).isExactlyInstanceOf(IOException.class);

    assertThat(CurrentLoad.get()).isSameAs(outside);
    assertThat(Caller.start(() -> catalog.find(1)).result()).isEqualTo(first);
  }

  @Test
  void callersOfAPlainCacheableShareOneLoad() {
    Gate gate = source.holdNextRead();
    List<Caller<Product>> callers = new ArrayList<>(List.of(Caller.start(() -> catalog.find(1))));
    gate.awaitArrival();
    for (int i = 0; i < 8; i++) {
      callers.add(Caller.start(() -> catalog.find(1)).untilWaiting());
    }
    gate.open();

    assertThat(callers).allMatch(caller -> caller.result().equals(first));
    assertThat(source.reads).hasValue(1);
  }

  @Test
  void evictionFollowsOnlyANormalReturnUnlessItComesBefore() {
    Runnable failing = () -> Objects.requireNonNull(null);
    catalog.find(1);
    source.write(1, "v2");

    assertThatThrownBy(() -> catalog.evict(1, failing)).isInstanceOf(NullPointerException.class);
    assertThat(catalog.find(1)).isEqualTo(first);
    assertThatThrownBy(() -> catalog.evictBefore(1, failing))
        .isInstanceOf(NullPointerException.class);
    assertThat(catalog.find(1).name()).isEqualTo("v2");
  }

  @Test
  void aValueLoadedDuringAnEarlyEvictionDoesNotSurviveIt() {
    catalog.find(1);
    catalog.evictBefore(
        1,
        () -> {
          Caller.start(() -> catalog.find(1)).result();
          source.write(1, "v2");
        });

    assertThat(source.reads).hasValue(2);
    assertThat(catalog.find(1).name()).isEqualTo("v2");
  }

  @Test
  void aPutIsServedWithoutALoad() {
    Product saved = catalog.save(() -> source.write(1, "v2"));

    assertThat(catalog.find(1)).isEqualTo(saved);
    assertThat(source.reads).hasValue(0);
  }

  @Test
  void aPutWithoutTagsCannotOutliveTheTagsOfItsReader() {
    catalog.saveUntagged(1, "v2");
    catalog.findTagged(1);
    source.write(1, "v3");
    catalog.invalidate("category:7");
    assertThat(catalog.findTagged(1).name()).isEqualTo("v3");

    catalog.saveComputed("page", "put");
    catalog.invalidate("named inside");
    assertThat(catalog.compute("page", () -> taggedInside("loaded"))).isEqualTo("loaded");
    catalog.saveComputed("page", "put");
    catalog.invalidate("named inside");
    assertThat(catalog.compute("page", () -> taggedInside("again"))).isEqualTo("again");
  }

  @Test
  void norATagThatIsInvalidatedWhileItIsWritten() {
    catalog.saveComputed(
        "page",
        () -> {
          catalog.invalidate("named inside");
          return "put";
        });

    assertThat(catalog.compute("page", () -> taggedInside("loaded"))).isEqualTo("loaded");
  }

  @Test
  void norATagThatItsMethodGivesToOnlySomeValues() {
    catalog.compute("plain", () -> "has no tags");
    catalog.saveComputed("page", "put");
    assertThat(catalog.compute("page", () -> taggedInside("loaded"))).isEqualTo("put");

    catalog.invalidate("named inside");

    assertThat(catalog.compute("page", () -> taggedInside("loaded"))).isEqualTo("loaded");
  }

  @Test
  void norAPartThatItsMethodReadsForOnlySomeValues() {
    catalog.compute("plain", () -> "has no parts");
    catalog.saveComputed("page", "put");
    catalog.evict(1, () -> source.write(1, "v2"));

    assertThat(catalog.compute("page", () -> catalog.find(1).name())).isEqualTo("v2");
  }

  @Test
  void aPutStaysAndIsCheckedOnceWhereItsMethodDependsOnNothing() {
    Supplier<String> nothing = () -> source.read(2) == null ? null : "found";
    catalog.saveComputed("code", "1234");

    for (String tag : List.of("one", "another")) {
      catalog.invalidate(tag);
      assertThat(catalog.compute("code", nothing)).isEqualTo("1234");
    }
    assertThat(source.reads).hasValue(1);
  }

  @Test
  void aPutAfterAMissIsRefusedHoweverManyMissesCameBetween() {
    Cache cache = app.cache("products");
    for (long key = 0; key < 25_000; key++) {
      cache.get(key);
    }
    Caller.start(() -> cache.evictIfPresent(0L)).result();
    cache.put(0L, first);
    cache.put(1L, first);

    assertThat(cache.get(0L)).isNull();
    assertThat(cache.get(1L)).isNotNull();
  }

  @Test
  void callerWhoChangesAListChangesItForNobodyElse() {
    var cache = app.cache("lists");
    cache.get(1, () -> new ArrayList<>(List.of("a", "b"))).remove(0);

    assertThat(cache.get(1).get()).isEqualTo(List.of("a", "b"));
    assertThat(cache.get(2, () -> new Product(1, 7, "immutable"))).isSameAs(cache.get(2).get());
  }

  @Test
  void norOneThatIsInvalidatedWithIt() {
    catalog.saveAndInvalidate("page", "named inside");

    assertThat(catalog.compute("page", () -> taggedInside("loaded"))).isEqualTo("loaded");
  }

  @Test
  void norDoesAValueThatIsMadeFromIt() {
    catalog.saveComputed("part", "v1");
    Supplier<Product> page =
        () -> new Product(1, 7, catalog.compute("part", () -> taggedInside(source.read(1).name())));
    catalog.findThrough(1, page);

    source.write(1, "v2");
    catalog.invalidate("named inside");

    assertThat(catalog.findThrough(1, page).name()).isEqualTo("v2");
  }

  @Test
  void aValueThatUnlessRefusesIsNotGivenToThoseWhoWaited() {
    source.write(2, "draft");
    Gate gate = source.holdNextRead();
    Caller<Product> author = Caller.start(() -> catalog.findPublished(2));
    gate.awaitArrival();
    Caller<Product> other = Caller.start(() -> catalog.findPublished(2)).untilWaiting();

    source.write(2, "what others see");
    gate.open();

    assertThat(author.result().name()).isEqualTo("draft");
    assertThat(other.result().name()).isEqualTo("what others see");
  }

  @Test
  void aPutWithTagsIsServedUntilTheyAreInvalidated() {
    catalog.saveTagged(1, "v2");
    source.write(1, "v3");

    assertThat(catalog.findTagged(1).name()).isEqualTo("v2");
    catalog.invalidate("product:1");
    assertThat(catalog.findTagged(1).name()).isEqualTo("v3");
  }

  @Test
  void severalCachesAreAllFilledAndAnyOneAnswers() {
    catalog.findInTwo(1);
    assertThat(app.cache("first").get(1L, Product.class)).isEqualTo(first);
    assertThat(app.cache("second").get(1L, Product.class)).isEqualTo(first);

    app.cache("first").evict(1L);
    assertThat(catalog.findInTwo(1)).isEqualTo(first);
    assertThat(source.reads).hasValue(1);
  }

  @Test
  void aMixOfOperationsRunsAsInSpring() {
    catalog.findCopyAndEvict(1, false);
    catalog.compute("page", () -> "old");
    catalog.findCopyAndEvict(1, false);
    assertThat(source.reads).hasValue(1);
    assertThat(app.cache("computed").get("page")).isNull();
    assertThat(app.cache("first").get(1L)).isNull();

    catalog.findCopyAndEvict(1, true);
    assertThat(source.reads).hasValue(2);
    assertThat(app.cache("first").get(1L, Product.class)).isEqualTo(first);
  }

  @Test
  void eachKindOfTagReachesTheMethodsAroundIt() {
    for (String tag : List.of("product:1", "category:7", "catalog", "named inside")) {
      catalog.evictAll();
      Supplier<String> page =
          () -> catalog.compute("part", () -> taggedInside(catalog.findTagged(1).name()));
      assertThat(catalog.compute("page", page)).isEqualTo("v1");
      catalog.invalidate("another");
      assertThat(app.cache("computed").get("page")).isNotNull();

      catalog.invalidate(tag);

      assertThat(app.cache("computed").get("page")).as(tag).isNull();
    }
  }

  @Test
  void aMethodThatIsNotCachedTagsItsCallers() {
    assertThat(catalog.findUncached(1)).isEqualTo(first);
    catalog.compute("page", () -> catalog.findUncached(1).name());
    assertThat(app.cache("computed").get("page")).isNotNull();

    catalog.invalidate("row:1");

    assertThat(app.cache("computed").get("page")).isNull();
  }

  @Test
  void anAbsenceKeepsTheTagsThatNeedNoResult() {
    assertThat(catalog.findTagged(2)).isNull();
    source.write(2, "new");
    assertThat(catalog.findTagged(2)).isNull();

    catalog.invalidate("product:2");

    assertThat(catalog.findTagged(2)).isNotNull();
  }

  @Test
  void aTagWithAnUnknownVariableIsAnError() {
    assertThatThrownBy(() -> catalog.findMistagged(1)).hasMessageContainingAll("#misspelt", "[id]");
  }

  @Test
  void twoLayersMayCacheTheSameKey() {
    assertThat(catalog.findThrough(1, () -> catalog.find(1))).isEqualTo(first);
    assertThat(catalog.find(1)).isEqualTo(first);
    assertThat(source.reads).hasValue(1);
  }

  @Test
  void aValueOfAnotherTypeIsAMiss() {
    catalog.find(1);

    assertThat(catalog.describe(1)).isEqualTo("v1");
    assertThat(catalog.find(1)).isEqualTo(first);
  }

  @Test
  void aCacheCanBeUsedDirectly() {
    Cache cache = app.cache("direct");
    assertThat(cache.get("key")).isNull();
    cache.put("key", "one");
    cache.put("key", "two");
    cache.put("nothing", null);
    assertThat(cache.get("key", String.class)).isEqualTo("two");
    assertThat(cache.retrieve("key").join()).extracting("value").isEqualTo("two");
    assertThat(cache.get("nothing").get()).isNull();
    assertThatThrownBy(() -> cache.get("key", Long.class))
        .isInstanceOf(IllegalStateException.class);
    assertThat(cache.putIfAbsent("key", "three").get()).isEqualTo("two");
    assertThat(cache.putIfAbsent("free", "three")).isNull();
    assertThat(cache.get("free", () -> "four")).isEqualTo("three");
    assertThat(cache.retrieve("later", () -> completedFuture("five")).join()).isEqualTo("five");
    assertThatThrownBy(() -> cache.get("bad", () -> Files.size(Path.of("absent"))))
        .isInstanceOf(Cache.ValueRetrievalException.class)
        .hasCauseInstanceOf(IOException.class);
    assertThat(cache.evictIfPresent("key")).isTrue();
    assertThat(cache.evictIfPresent("key")).isFalse();
    cache.clear();
    assertThat(cache.get("later")).isNull();
  }

  @Test
  void aPutAfterAMissIsRefusedIfTheKeyWasEvictedBetweenThem() {
    Cache cache = app.cache("products");
    assertThat(cache.get(1L)).isNull();
    Caller.start(() -> cache.evictIfPresent(1L)).result();

    cache.put(1L, first);

    assertThat(cache.get(1L)).isNull();
  }

  private static String taggedInside(String value) {
    CurrentLoad.tag("named inside");
    return value;
  }
}
