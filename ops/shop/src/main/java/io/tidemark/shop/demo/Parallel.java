package io.tidemark.shop.demo;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs a task for several things at once, each on its own thread. */
final class Parallel {
  interface Task<T, R> {
    R run(T item) throws Exception;
  }

  private Parallel() {}

  static <T, R> List<R> map(List<T> items, Task<T, R> task) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(items.size());
    try {
      List<Future<R>> running =
          items.stream().map(item -> threads.submit(() -> task.run(item))).toList();
      List<R> results = new ArrayList<>();
      for (Future<R> result : running) {
        results.add(result.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    } finally {
      threads.shutdownNow();
    }
  }
}
