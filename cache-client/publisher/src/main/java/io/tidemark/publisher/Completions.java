package io.tidemark.publisher;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The threads that complete futures, and so run users' callbacks, any of which may block.
 *
 * <p>A fixed pool would deadlock once each thread waited for a future queued behind it, and a
 * cached pool would have Kafka's I/O thread start a thread for most records of a large batch. Here
 * tasks queue, and whenever one is queued some thread is free or is starting. Quick callbacks share
 * a few threads, and each blocked one costs one more.
 */
@SuppressWarnings("JdkObsolete") // An ArrayDeque that fails to grow loses its contents.
final class Completions {
  static final int MAX_THREADS = 1_000;

  private static final long KEEP_ALIVE_NANOS = MINUTES.toNanos(1);
  private static final long ERROR_PAUSE_NANOS = MILLISECONDS.toNanos(50);

  private final String threadName;
  private final int maxThreads;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition queued = lock.newCondition();
  private final Queue<Runnable> ordinary = new LinkedList<>();
  private final Queue<Runnable> awaited = new LinkedList<>();
  private final Set<Thread> threads = new HashSet<>();

  /** Threads outside a task. Raised without the lock, as waiting for that is not being busy. */
  private final AtomicInteger free = new AtomicInteger();

  private boolean closed;

  Completions(String threadName, int maxThreads) {
    this.threadName = threadName;
    this.maxThreads = maxThreads;
  }

  static boolean isCallbackThread() {
    return Thread.currentThread() instanceof Worker;
  }

  /**
   * Runs {@code task} on another thread. One that a callback may be waiting for goes first and is
   * exempt from the limit on threads, or callbacks that wait for their own events could deadlock.
   */
  void execute(Runnable task, boolean awaitedByCallback) {
    lock.lock();
    try {
      (awaitedByCallback ? awaited : ordinary).add(task);
      tryToRecruit();
    } finally {
      lock.unlock();
    }
  }

  /** Makes up for a thread that could not be started, or throws if that is still so. */
  void ensureThread() {
    lock.lock();
    try {
      recruit();
    } finally {
      lock.unlock();
    }
  }

  /** Runs what is queued. Callbacks get {@code grace} to return, and again after an interrupt. */
  void close(Duration grace) {
    lock.lock();
    try {
      closed = true;
      tryToRecruit();
      queued.signalAll();
    } finally {
      lock.unlock();
    }
    if (!joinOthers(grace)) {
      others().forEach(Thread::interrupt);
      joinOthers(grace);
    }
  }

  private boolean joinOthers(Duration grace) {
    long deadline = System.nanoTime() + grace.toNanos();
    for (List<Thread> alive = others(); !alive.isEmpty(); alive = others()) {
      if (!alive.stream().allMatch(thread -> Threads.join(thread, deadline))) {
        return false;
      }
    }
    return true;
  }

  /** Leaves out the current thread, since a callback may be the one that closes. */
  private List<Thread> others() {
    lock.lock();
    try {
      return threads.stream().filter(t -> t.isAlive() && t != Thread.currentThread()).toList();
    } finally {
      lock.unlock();
    }
  }

  private void tryToRecruit() {
    try {
      recruit();
    } catch (Error noThread) {
      // The tasks stay queued for ensureThread.
    }
  }

  private void recruit() {
    if (awaited.isEmpty() && ordinary.isEmpty()) {
      return;
    }
    if (free.get() > 0) {
      // A free thread that is awake is on its way to the queue, and recruits the next itself.
      if (free.get() == lock.getWaitQueueLength(queued)) {
        queued.signal();
      }
    } else if (threads.size() < maxThreads || !awaited.isEmpty() || closed) {
      Thread worker = new Worker(this::work, threadName);
      worker.start();
      free.incrementAndGet();
      threads.add(worker);
    }
  }

  private void work() {
    while (true) {
      Runnable task;
      try {
        task = take();
      } catch (Error heapIsFull) {
        pause(); // This thread counts as free, so it must go on.
        continue;
      }
      if (task == null) {
        return;
      }
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        // A future keeps what its callbacks throw, so this is the JVM's, and no task's to handle.
      }
      free.incrementAndGet();
    }
  }

  private static void pause() {
    try {
      LockSupport.parkNanos(ERROR_PAUSE_NANOS);
    } catch (Error heapIsFull) {
      // Even the first call to a class can need memory.
    }
  }

  /** The next task, or null when this thread should end. */
  private @Nullable Runnable take() {
    lock.lock();
    try {
      long patience = KEEP_ALIVE_NANOS;
      while (awaited.isEmpty() && ordinary.isEmpty() && !closed && patience > 0) {
        try {
          patience = queued.awaitNanos(patience);
        } catch (InterruptedException meantForTheLastCallback) {
          // Only closing or idleness ends a worker.
        }
      }
      Thread.interrupted();
      Runnable task = awaited.isEmpty() ? ordinary.poll() : awaited.poll();
      free.decrementAndGet();
      if (task == null && !closed) {
        threads.remove(Thread.currentThread());
      }
      tryToRecruit();
      return task;
    } finally {
      lock.unlock();
    }
  }

  private static final class Worker extends Thread {
    Worker(Runnable work, String name) {
      // A callback must not see the thread-locals of whichever callback started its thread.
      super(null, work, name, 0, false);
      setDaemon(true);
    }
  }
}
