package io.tidemark.spring;

import io.tidemark.client.Load;
import java.time.Duration;
import java.util.Collection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets a cached method, or anything that it calls, say what its value depends on. */
public final class CurrentLoad {
  /** With no load, it does nothing. */
  private record Handle(@Nullable ActiveLoad active) implements Load {
    @Override
    public void tag(Collection<String> tags) {
      if (active != null) {
        active.tag(tags);
      }
    }

    @Override
    public void ttl(Duration ttl) {
      if (active != null) {
        active.load.ttl(ttl);
      }
    }

    @Override
    public void fromPrimary() {
      if (active != null) {
        active.load.fromPrimary();
      }
    }

    @Override
    public <T extends @Nullable Object> T nest(Supplier<T> reads) {
      return ActiveLoad.within(active, reads);
    }
  }

  private static final Load NONE = new Handle(null);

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
    ActiveLoad active = ActiveLoad.current();
    return active == null ? NONE : new Handle(active);
  }
}
