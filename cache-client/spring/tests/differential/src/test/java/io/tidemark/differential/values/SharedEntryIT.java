package io.tidemark.differential.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.differential.harness.Background;
import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Gate;
import io.tidemark.differential.harness.Source;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Several callers of one entry. */
class SharedEntryIT extends Differential {
  @Test
  void methodsWithDifferentElementTypesDoNotShareAValue() {
    SHARED.compareWithUncached(
        run -> {
          run.a(Methods.class).ids(run.id);
          run.expectOnBoth(Methods.class, methods -> methods.names(run.id), List.of("tea"));
          run.expectOnBoth(Methods.class, methods -> methods.ids(run.id), List.of(1L));
        });
  }

  @Test
  void methodsWithTheSameTypeShareAValue() {
    SHARED.compareWithRedis(
        run -> {
          run.a(Methods.class).names(run.id);
          run.expectOnBoth(Methods.class, methods -> methods.labels(run.id), List.of("tea"));
          run.expectLoads("of the two methods", 1, 1);
        });
  }

  @Test
  void aCallerWhoWaitedForALoadDoesNotSeeTheLoadersChange() {
    SHARED.compareWithRedis(
        run -> {
          Methods methods = run.a(Methods.class);
          Gate gate = new Gate();
          Background<Boolean> loader =
              Background.call(() -> methods.slow(run.id, gate::pass).add("mine"));
          gate.awaitArrival();
          Background<List<String>> waiter =
              Background.call(() -> methods.slow(run.id, () -> {})).untilDoneOrWaiting();
          gate.open();

          loader.result();
          assertThat(waiter.result()).containsExactly("tea");
        });
  }

  @Test
  void aChangeByACallerOfThePlainClientReachesNobodyElse() {
    SHARED.runOnTidemark(
        run -> {
          TaggedCache<Integer, Shelf> a =
              run.a(Tidemark.class).cache("shelves", Integer.class, Shelf.class).build();
          TaggedCache<Integer, Shelf> b =
              run.b(Tidemark.class).cache("shelves", Integer.class, Shelf.class).build();
          for (TaggedCache<Integer, Shelf> cache : List.of(a, a, b, b, a)) {
            Shelf shelf =
                cache.get(
                    run.id,
                    (id, load) -> run.source.loaded(new Shelf(new ArrayList<>(List.of("tea")))));
            assertThat(shelf.items()).containsExactly("tea");
            shelf.items().add("mine");
          }
          run.expectLoads("for five reads", 1, 1);
        });
  }

  @Test
  void aPutValueIsReadAsAnOptionalAsAFutureAndAsItsSupertype() {
    SHARED.compareWithRedis(
        run -> {
          Item item = run.a(Methods.class).save(new Item(run.id, new ArrayList<>(List.of("tea"))));
          run.hear();
          run.expectOnBoth(
              Methods.class, methods -> methods.optionalItem(run.id), Optional.of(item));
          run.expectOnBoth(Methods.class, methods -> methods.futureItem(run.id).join(), item);
          run.expectOnBoth(Methods.class, methods -> methods.anyItem(run.id), item);
        });
  }

  @Test
  void aListWithSync() {
    ValueCase.of(Methods.class, Methods::syncList).change(List::clear).isShared();
  }

  @Test
  void aListInAFuture() {
    ValueCase.of(Methods.class, (methods, id) -> methods.futureList(id).join())
        .change(List::clear)
        .isShared();
  }

  @Test
  void aListInAMono() {
    ValueCase.of(Methods.class, (methods, id) -> methods.monoList(id).block())
        .change(List::clear)
        .isShared();
  }

  @Test
  void aListInAFlux() {
    ValueCase.of(Methods.class, (methods, id) -> methods.fluxList(id).blockLast())
        .change(List::clear)
        .isShared();
  }

  record Item(int id, List<String> labels) implements Serializable {}

  record Shelf(List<String> items) {}

  @Service
  static class Methods {
    @Autowired private Source source;

    @Cacheable("lists")
    public List<Long> ids(int id) {
      return source.loaded(List.of(1L));
    }

    @Cacheable("lists")
    public List<String> names(int id) {
      return source.loaded(List.of("tea"));
    }

    @Cacheable("lists")
    public List<String> labels(int id) {
      return source.loaded(List.of("tea"));
    }

    @CachePut(cacheNames = "items", key = "#item.id")
    public Item save(Item item) {
      return item;
    }

    @Cacheable("items")
    public Optional<Item> optionalItem(int id) {
      return Optional.empty();
    }

    @Cacheable("items")
    public CompletableFuture<Item> futureItem(int id) {
      return CompletableFuture.completedFuture(null);
    }

    @Cacheable("items")
    public Serializable anyItem(int id) {
      return null;
    }

    @Cacheable(cacheNames = "syncList", sync = true)
    public List<String> syncList(int id) {
      return mutableList();
    }

    @Cacheable("futureList")
    public CompletableFuture<List<String>> futureList(int id) {
      return CompletableFuture.completedFuture(mutableList());
    }

    @Cacheable("monoList")
    public Mono<List<String>> monoList(int id) {
      return Mono.fromSupplier(this::mutableList);
    }

    @Cacheable("fluxList")
    public Flux<List<String>> fluxList(int id) {
      return Flux.defer(() -> Flux.just(mutableList()));
    }

    @Cacheable(cacheNames = "slow", key = "#id")
    public List<String> slow(int id, Runnable pause) {
      pause.run();
      return mutableList();
    }

    private List<String> mutableList() {
      return source.loaded(new ArrayList<>(List.of("tea")));
    }
  }
}
