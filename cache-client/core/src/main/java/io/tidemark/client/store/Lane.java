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
import org.jspecify.annotations.Nullable;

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

  /** Call it at an interval that no command outlasts. */
  void rescue() {
    lines.values().removeIf(Line::giveUpIfStuck);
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
    private final Queue<List<Request<T>>> inFlight = new ConcurrentLinkedQueue<>();
    private volatile boolean givenUp;

    /** What was unanswered at the last look. */
    private @Nullable Object oldest;

    /**
     * Every command has a timeout, but an {@code Error} can lose one, and with it a turn. Callers
     * then go on without Redis, and later ones get a new line.
     */
    @SuppressWarnings("ReferenceEquality")
    boolean giveUpIfStuck() {
      Object before = oldest;
      oldest = inFlight.isEmpty() ? waiting.peek() : inFlight.peek();
      if (oldest != null && oldest == before) {
        givenUp = true;
        inFlight.forEach(this::answer);
        waiting.forEach(request -> request.complete(null));
      }
      return givenUp;
    }

    Request<T> add(T item) {
      Request<T> request = new Request<>(item);
      waiting.add(request);
      if (givenUp) {
        request.complete(null);
      } else if (turns.tryAcquire()) {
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
        inFlight.add(requests);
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

    @SuppressWarnings("ReferenceEquality")
    private void answer(List<Request<T>> requests) {
      requests.forEach(request -> request.complete(null));
      inFlight.removeIf(batch -> batch == requests);
    }

    /** In this order, or a caller who had just found no turn would be left waiting. */
    private boolean goesOn() {
      turns.release();
      return !waiting.isEmpty() && turns.tryAcquire();
    }
  }
}
