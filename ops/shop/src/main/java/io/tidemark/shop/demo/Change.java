package io.tidemark.shop.demo;

import io.tidemark.Receipt;
import io.tidemark.client.AwaitTimeoutException;
import io.tidemark.shop.ReadService;
import io.tidemark.shop.demo.Shop.Reader;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * Follows one write to every reader. Each reader waits for the write's receipt and then gets one
 * read, with no second try, in which to agree with the database.
 */
final class Change<V> {
  interface View<V> {
    V readFrom(ReadService service) throws SQLException;
  }

  /** What one reader showed, and how long after the write began it had dropped the old data. */
  record Outcome<V>(Reader reader, V before, V after, Duration took) {}

  private final Shop shop;
  private final View<V> view;
  private final List<V> before;

  private Change(Shop shop, View<V> view, List<V> before) {
    this.shop = shop;
    this.view = view;
    this.before = before;
  }

  /** Has every reader cache the view, since a reader that cached nothing could not be stale. */
  static <V> Change<V> watch(Shop shop, View<V> view) throws Exception {
    Parallel.map(shop.readers, reader -> view.readFrom(reader.service()));
    long queries = shop.catalog.queries();
    List<V> before = Parallel.map(shop.readers, reader -> view.readFrom(reader.service()));
    if (shop.catalog.queries() != queries) {
      throw new DemoFailure("the readers are not caching: a second read reached the database");
    }
    return new Change<>(shop, view, before);
  }

  List<Outcome<V>> follow(Receipt receipt, Stopwatch sinceWrite) throws Exception {
    // All are timed before any reads, so that one's reloading does not slow another's clock.
    List<Duration> took =
        Parallel.map(shop.readers, reader -> catchUp(reader, receipt, sinceWrite));
    return Parallel.map(
        shop.readers,
        reader -> {
          int i = shop.readers.indexOf(reader);
          return new Outcome<>(reader, before.get(i), view.readFrom(reader.service()), took.get(i));
        });
  }

  static <V> void requireFresh(List<Outcome<V>> outcomes, V inDatabase) {
    List<String> stale =
        outcomes.stream()
            .filter(outcome -> !outcome.after().equals(inDatabase))
            .map(outcome -> outcome.reader().name())
            .toList();
    if (!stale.isEmpty()) {
      throw new DemoFailure("stale data on " + String.join(", ", stale));
    }
  }

  private static Duration catchUp(Reader reader, Receipt receipt, Stopwatch sinceWrite) {
    try {
      reader.service().catchUpWith(receipt);
      return sinceWrite.elapsed();
    } catch (AwaitTimeoutException e) {
      throw new DemoFailure(reader.name() + " never heard of the write: " + e.getMessage());
    }
  }
}
