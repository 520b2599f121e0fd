package io.tidemark.client;

import java.lang.ref.WeakReference;

/**
 * Each thread's {@link Context}. A thread that a loader starts is part of its load until that ends.
 */
final class ThreadContext {
  /** Holds a context, or weakly an inherited load: a pool's thread can outlive the instance. */
  @SuppressWarnings("ThreadLocalUsage") // One for each instance.
  private final ThreadLocal<Object> slot =
      new InheritableThreadLocal<>() {
        @Override
        protected Object initialValue() {
          return Context.NONE;
        }

        @Override
        protected Object childValue(Object parents) {
          RunningLoad<?> load = resolve(parents).load();
          return load == null ? Context.NONE : new WeakReference<>(load.heir());
        }
      };

  Context get() {
    return resolve(slot.get());
  }

  /** Returns the context that the thread was in. */
  Context enter(Context next) {
    Context previous = get();
    RunningLoad<?> load = next.load();
    boolean inherited = load != null && load.isInherited() && next.transaction() == null;
    slot.set(inherited ? new WeakReference<>(load) : next);
    return previous;
  }

  private static Context resolve(Object held) {
    if (held instanceof Context context) {
      return context;
    }
    return ((WeakReference<?>) held).get() instanceof RunningLoad<?> load && !load.hasEnded()
        ? load.context()
        : Context.NONE;
  }
}
