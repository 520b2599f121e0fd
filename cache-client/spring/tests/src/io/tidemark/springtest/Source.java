package io.tidemark.springtest;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** The data behind {@link Catalog}, which counts its reads. */
final class Source {
  final Map<Long, Product> rows = new ConcurrentHashMap<>();
  final AtomicInteger reads = new AtomicInteger();
  private final AtomicReference<Runnable> afterNextRead = new AtomicReference<>();

  Product write(long id, String name) {
    rows.put(id, new Product(id, 7, name));
    return rows.get(id);
  }

  Product read(long id) {
    Product row = rows.get(id);
    reads.incrementAndGet();
    Runnable then = afterNextRead.getAndSet(null);
    if (then != null) {
      then.run();
    }
    return row;
  }

  Gate holdNextRead() {
    Gate gate = new Gate();
    afterNextRead.set(gate::pass);
    return gate;
  }

  void failNextRead() {
    afterNextRead.set(
        () -> {
          throw new IllegalStateException("the source failed");
        });
  }
}
