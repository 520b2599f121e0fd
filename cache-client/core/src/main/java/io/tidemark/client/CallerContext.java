package io.tidemark.client;

import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Carries to another thread those of a caller's thread-locals that can be found: the MDC, and any
 * that has a {@code ThreadLocalAccessor} in Micrometer's optional context propagation.
 */
final class CallerContext {
  private static final boolean ACCESSORS =
      isPresent("io.micrometer.context.ContextSnapshotFactory");

  private CallerContext() {}

  /** Runs each task on {@code executor}, with the thread-locals that this thread has now. */
  static Executor carriedTo(Executor executor) {
    Map<String, String> mdc = MDC.getCopyOfContextMap();
    Executor withMdc = task -> executor.execute(() -> runWith(mdc, task));
    return ACCESSORS ? Accessors.carriedTo(withMdc) : withMdc;
  }

  private static void runWith(@Nullable Map<String, String> mdc, Runnable task) {
    Map<String, String> before = MDC.getCopyOfContextMap();
    set(mdc);
    try {
      task.run();
    } finally {
      set(before);
    }
  }

  private static void set(@Nullable Map<String, String> mdc) {
    if (mdc == null) {
      MDC.clear();
    } else {
      MDC.setContextMap(mdc);
    }
  }

  private static boolean isPresent(String name) {
    try {
      Class.forName(name, false, CallerContext.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }

  /** A class of its own, which is loaded only where the library is. */
  private static final class Accessors {
    private static final ContextSnapshotFactory SNAPSHOTS =
        ContextSnapshotFactory.builder().clearMissing(true).build();

    static Executor carriedTo(Executor executor) {
      ContextSnapshot snapshot = SNAPSHOTS.captureAll();
      return snapshot.wrapExecutor(executor);
    }
  }
}
