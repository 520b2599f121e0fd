package io.tidemark.spring;

import static java.util.Objects.requireNonNullElse;

import io.tidemark.client.Load;
import java.time.Duration;
import java.util.Collection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets a cached method, or anything that it calls, say what its value depends on. */
public final class CurrentLoad {
  private static final Load NONE =
      new Load() {
        @Override
        public void tag(Collection<String> tags) {}

        @Override
        public void ttl(Duration ttl) {}

        @Override
        public void fromPrimary() {}

        @Override
        public <T extends @Nullable Object> T nest(Supplier<T> reads) {
          return reads.get();
        }
      };

  private CurrentLoad() {}

  /** Tags the value that this thread is computing. */
  public static void tag(String... tags) {
    get().tag(tags);
  }

  /**
   * The load that this thread is in, which can be handed to other threads. Where nothing is being
   * cached, as when a {@code condition} is false, its methods do nothing.
   */
  public static Load get() {
    return requireNonNullElse(ActiveLoad.current(), NONE);
  }
}
