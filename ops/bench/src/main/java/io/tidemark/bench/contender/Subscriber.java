package io.tidemark.bench.contender;

import java.util.function.Consumer;

/** An instance whose L1 is cleared by messages straight from Redis. */
public interface Subscriber extends Reader {
  /** Tells the listener of each key as a message removes it from L1, on the thread that does so. */
  void onDrop(Consumer<String> listener);
}
