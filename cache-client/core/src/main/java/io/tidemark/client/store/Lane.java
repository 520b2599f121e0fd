package io.tidemark.client.store;

import io.tidemark.protocol.Bucket;
import io.tidemark.redis.RedisLink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;

/**
 * One kind of command, which concurrent callers share.
 *
 * <p>Callers leave their keys in their bucket's queue, and the I/O thread sends all that it finds
 * as one command. Nobody waits for a timer, and a caller who is alone waits for nothing. Only when
 * two commands are already in flight do keys gather, until one is answered. So the busier a bucket,
 * the more each command carries, and a node that hangs holds up no caller whose key is elsewhere.
 *
 * <p>A queue is emptied within the command timeout, into a link whose own queue has a limit.
 */
final class Lane<T> {
  private static final int MAX_IN_FLIGHT = 2;

  private final RedisLink redis;
  private final Buckets buckets;
  private final Buckets.Command<T> command;
  private final Map<Bucket, Line> lines = new ConcurrentHashMap<>();

  Lane(RedisLink redis, Buckets buckets, Buckets.Command<T> command) {
    this.redis = redis;
    this.buckets = buckets;
    this.command = command;
  }

  /** The future never fails. */
  CompletableFuture<Void> send(List<T> items) {
    Bucket bucket =
        items.size() == 1 ? buckets.bucketOf(command.keyOf().apply(items.get(0))) : null;
    return bucket == null
        ? buckets.send(items, command) // A batch already, and too much work for that thread.
        : lines.computeIfAbsent(bucket, unused -> new Line()).add(items.get(0));
  }

  private static final class Request<T> extends CompletableFuture<Void> {
    final T item;

    Request(T item) {
      this.item = item;
    }
  }

  private final class Line implements Runnable {
    private final Queue<Request<T>> waiting = new ConcurrentLinkedQueue<>();
    private final Semaphore turns = new Semaphore(MAX_IN_FLIGHT);

    Request<T> add(T item) {
      Request<T> request = new Request<>(item);
      waiting.add(request);
      if (turns.tryAcquire()) {
        redis.onIoThread(this);
      }
      return request;
    }

    /** Has a turn, and keeps it for as long as anyone is waiting. */
    @Override
    public void run() {
      do {
        List<Request<T>> requests = new ArrayList<>();
        List<T> items = new ArrayList<>();
        for (Request<T> request = waiting.poll(); request != null; request = waiting.poll()) {
          requests.add(request);
          items.add(request.item);
        }
        CompletableFuture<Void> reply = buckets.send(items, command);
        if (!reply.isDone()) {
          var unused =
              reply.thenRun(
                  () -> {
                    answer(requests);
                    if (goesOn()) {
                      run();
                    }
                  });
          return;
        }
        answer(requests);
      } while (goesOn());
    }

    private void answer(List<Request<T>> requests) {
      requests.forEach(request -> request.complete(null));
    }

    /** In this order, or a caller who had just found no turn would be left waiting. */
    private boolean goesOn() {
      turns.release();
      return !waiting.isEmpty() && turns.tryAcquire();
    }
  }
}
