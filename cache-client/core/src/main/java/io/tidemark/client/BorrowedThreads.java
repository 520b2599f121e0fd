package io.tidemark.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs an asynchronous read on the threads that its loader would use without a cache, so that the
 * loader and whatever is chained to its result see the same thread-locals.
 *
 * <p>The caller stays until the loader has returned its stage. The thread that completes that stage
 * finishes the read. Other steps, such as a timeout, go to the pool.
 */
final class BorrowedThreads implements Executor {
  private final Executor pool;
  private final CallerThread caller = new CallerThread();
  private final CompletableFuture<@Nullable Void> callerDone = new CompletableFuture<>();
  private boolean callerLeft;
  private volatile boolean leftEarly;
  private volatile @Nullable CallerThread completer;

  BorrowedThreads(Executor pool) {
    this.pool = pool;
  }

  @Override
  public void execute(Runnable step) {
    CallerThread completing = completer;
    if (completing != null && completing.isCurrent()) {
      completing.execute(step);
    } else if (!leaveToCaller(step)) {
      pool.execute(step);
    }
  }

  /** The same loader, whose call and whose result this then knows of. */
  <K, V> AsyncLoader<K, V> watch(AsyncLoader<K, V> loader) {
    return (key, load) -> {
      if (!caller.isCurrent()) {
        // A refresh in the background or an audit, or else a load without its caller's
        // thread-locals.
        if (leftEarly) {
          ((RunningLoad<?>) load).keepPrivate();
        }
        return loader.load(key, load);
      }
      callerDone.complete(null); // The caller looks at it only between two steps.
      return relay(loader.load(key, load));
    };
  }

  /** The read goes on without its caller. */
  void letCallerGo() {
    leftEarly = true;
    callerDone.complete(null);
  }

  /** Returns false if the caller is interrupted while it waits. */
  boolean runUntilLoaderReturnsOr(CompletableFuture<?> answered) {
    boolean reached = caller.runUntil(CompletableFuture.anyOf(answered, callerDone));
    do {
      caller.runQueued();
    } while (!tryLeave());
    return reached;
  }

  /**
   * Steps are queued and then run, so the load has let go of everything before its caller goes on.
   */
  private <V> CompletableFuture<@Nullable V> relay(CompletionStage<? extends @Nullable V> stage) {
    CompletableFuture<@Nullable V> relayed = new CompletableFuture<>();
    var unused =
        stage.whenComplete(
            (value, failure) -> {
              CallerThread thread = new CallerThread();
              completer = thread;
              if (failure == null) {
                relayed.complete(value);
              } else {
                relayed.completeExceptionally(failure);
              }
              thread.runQueued();
              completer = null;
            });
    return relayed;
  }

  private synchronized boolean leaveToCaller(Runnable step) {
    if (!callerLeft) {
      caller.execute(step);
    }
    return !callerLeft;
  }

  private synchronized boolean tryLeave() {
    callerLeft = !caller.hasQueued();
    return callerLeft;
  }
}
