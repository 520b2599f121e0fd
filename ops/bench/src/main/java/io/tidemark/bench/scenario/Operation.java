package io.tidemark.bench.scenario;

import static io.tidemark.bench.report.Report.number;

import io.tidemark.Invalidation;
import io.tidemark.Receipt;
import io.tidemark.bench.scenario.Workload.Shape;
import io.tidemark.client.Tidemark;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.publisher.Until;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A public operation of the client or the publisher, and the sizes at which {@link Operations}
 * times it.
 *
 * @param unit what a size counts
 * @param sizes the usual one first
 */
record Operation(String name, String unit, List<Integer> sizes, Setup setup) {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final List<Integer> BYTES = List.of(200, 20, 2_000, 1_000_000);
  private static final List<Integer> TAGS = List.of(3, 0, 30, 100);
  private static final List<Integer> EVENT_TAGS = List.of(1, 10, 100);
  private static final List<Integer> LINES = List.of(5, 50);
  private static final List<Integer> KEYS = List.of(100, 1_000);
  private static final Shape<String> USUAL = Shape.text(200, 3);

  /** Prepares one call, to be made again and again. */
  interface Setup {
    Runnable prepare(Site site, int size);
  }

  /** A client in one region, and the means to start others that last for one measurement. */
  record Site(
      Tidemark client,
      Supplier<Tidemark> newClient,
      InvalidationPublisher publisher,
      Owned owned) {}

  static List<Operation> all() {
    List<Operation> all = new ArrayList<>(inStyle(false));
    all.addAll(inStyle(true));
    all.add(
        new Operation(
            "warm",
            "keys",
            List.of(500, 5_000),
            (site, keys) -> local(site, false, USUAL).warm(keys)));
    all.add(
        new Operation(
            "put", "B", BYTES, (site, bytes) -> local(site, false, Shape.text(bytes, 3)).put()));
    all.add(new Operation("publish", "tags", EVENT_TAGS, Operation::publish));
    all.add(new Operation("deliver, until applied", "tags", EVENT_TAGS, Operation::deliver));
    all.add(
        plain("health", site -> () -> Workload.check(!site.client.health().blind(), "was blind")));
    all.add(plain("transaction scope", site -> () -> site.client.openTransactionScope().close()));
    all.add(plain("build and close", site -> () -> site.newClient.get().close()));
    return all;
  }

  private static List<Operation> inStyle(boolean async) {
    String style = async ? "Async" : "";
    String get = "get" + style;
    String getAll = "getAll" + style;
    String getIfPresent = "getIfPresent" + style;
    String invalidate = "invalidate and await" + style;
    return List.of(
        plain(get + ", L1", site -> local(site, async, USUAL).getHit()),
        new Operation(
            get + ", L2", "B", BYTES, (site, n) -> remote(site, async, Shape.text(n, 3)).getHit()),
        new Operation(
            get + ", L2",
            "tags",
            TAGS,
            (site, n) -> remote(site, async, Shape.text(200, n)).getHit()),
        new Operation(
            get + ", L2",
            "lines",
            LINES,
            (site, n) -> remote(site, async, Shape.json(n)).getHit()),
        new Operation(
            get + ", miss",
            "B",
            BYTES,
            (site, n) -> local(site, async, Shape.text(n, 3)).getMiss()),
        new Operation(
            get + ", miss",
            "tags",
            TAGS,
            (site, n) -> local(site, async, Shape.text(200, n)).getMiss()),
        new Operation(
            get + ", miss",
            "lines",
            LINES,
            (site, n) -> local(site, async, Shape.json(n)).getMiss()),
        plain(getIfPresent + ", L1", site -> local(site, async, USUAL).getIfPresentHit()),
        plain(getIfPresent + ", L2", site -> remote(site, async, USUAL).getIfPresentHit()),
        plain(getIfPresent + ", miss", site -> local(site, async, USUAL).getIfPresentMiss()),
        new Operation(
            getAll + ", L1", "keys", KEYS, (site, n) -> local(site, async, USUAL).getAllHit(n)),
        new Operation(
            getAll + ", L2", "keys", KEYS, (site, n) -> remote(site, async, USUAL).getAllHit(n)),
        new Operation(
            getAll + ", miss", "keys", KEYS, (site, n) -> local(site, async, USUAL).getAllMiss(n)),
        new Operation(invalidate, "tags", EVENT_TAGS, (site, n) -> invalidate(site, async, n, 1)),
        new Operation(
            invalidate, "instances", List.of(5, 1, 50), (site, n) -> invalidate(site, async, 1, n)),
        plain("await" + style + ", applied already", site -> awaitAgain(site.client, async)));
  }

  private static Operation plain(String name, Function<Site, Runnable> setup) {
    return new Operation(name, "", List.of(1), (site, size) -> setup.apply(site));
  }

  private static <V> Workload<V> local(Site site, boolean async, Shape<V> shape) {
    return new Workload<>(site.client, async, shape, /* local= */ true);
  }

  private static <V> Workload<V> remote(Site site, boolean async, Shape<V> shape) {
    return new Workload<>(site.client, async, shape, /* local= */ false);
  }

  private static Runnable invalidate(Site site, boolean async, int tags, int instances) {
    List<Tidemark> all = new ArrayList<>(List.of(site.client));
    while (all.size() < instances) {
      all.add(site.owned.add(site.newClient.get()));
    }
    Invalidation event = Invalidation.builder().tags(Catalog.keys(0, tags)).build();
    return () -> await(all, site.client.invalidate(event).join(), async);
  }

  private static Runnable publish(Site site, int tags) {
    List<String> names = Catalog.keys(0, tags);
    return () -> site.publisher.invalidateTags(names).join();
  }

  private static Runnable deliver(Site site, int tags) {
    Invalidation event = Invalidation.builder().tags(Catalog.keys(0, tags)).build();
    return () ->
        Workload.check(
            site.publisher.deliver(event, Until.applied(PATIENCE)).join().isComplete(),
            "did not reach every region");
  }

  private static Runnable awaitAgain(Tidemark client, boolean async) {
    Receipt receipt = client.invalidate(Invalidation.builder().tags("0").build()).join();
    return () -> await(List.of(client), receipt, async);
  }

  private static void await(List<Tidemark> clients, Receipt receipt, boolean async) {
    if (async) {
      clients.stream()
          .map(client -> client.awaitAsync(receipt, PATIENCE))
          .toList()
          .forEach(CompletableFuture::join);
    } else {
      clients.forEach(client -> client.await(receipt, PATIENCE));
    }
  }

  String label(int size) {
    return unit.isEmpty() ? name : name + ", " + sizeText(size);
  }

  String sizeText(int size) {
    return number(size) + " " + (size == 1 ? unit.replaceFirst("s$", "") : unit);
  }
}
