package io.tidemark.chaos.workload;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tidemark.Receipt;
import io.tidemark.Target;
import io.tidemark.protocol.TargetId;
import io.tidemark.stack.JavaServer;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Has a {@link SqlWriter} commit each write, trying until it has. The write counts as acknowledged
 * when its event is seen in Kafka, where only a relay can have put it.
 */
public final class SqlWrites implements WritePath {
  private static final int CONNECTIONS = 8;
  private static final int ROLLED_BACK_ONE_IN = 10;

  private record Attempt(int version, int number, Target target, boolean commits) {
    Attempt again() {
      return new Attempt(version, number + 1, target, true);
    }
  }

  private final JavaServer writer;
  private final String url;
  private final String outboxNamespace;
  private final TopicWatch topic;
  private final BlockingDeque<Attempt> queue = new LinkedBlockingDeque<>();
  private final List<Thread> threads = new ArrayList<>();
  private final AtomicInteger rolledBack = new AtomicInteger();
  private final AtomicInteger cutShort = new AtomicInteger();
  private int version;

  /**
   * It takes over {@code writer} and {@code topic}. With no {@code outboxNamespace}, it only writes
   * rows.
   */
  public SqlWrites(JavaServer writer, String url, String outboxNamespace, TopicWatch topic) {
    this.writer = writer;
    this.url = url;
    this.outboxNamespace = outboxNamespace;
    this.topic = topic;
    for (int i = 0; i < CONNECTIONS; i++) {
      threads.add(new Thread(this::run, "sql-writes-" + i));
    }
    threads.forEach(Thread::start);
  }

  public JavaServer writer() {
    return writer;
  }

  public TopicWatch topic() {
    return topic;
  }

  public int rolledBack() {
    return rolledBack.get();
  }

  /** How many attempts ended without an answer. */
  public int cutShort() {
    return cutShort.get();
  }

  @Override
  public CompletableFuture<Optional<Receipt>> write(Runnable commit, Target target) {
    commit.run();
    version++;
    queue.add(new Attempt(version, 1, target, version % ROLLED_BACK_ONE_IN != 0));
    return topic.receiptOf(version).thenApply(Optional::of);
  }

  private void run() {
    while (!Thread.currentThread().isInterrupted()) {
      try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), writer.port())) {
        socket.setTcpNoDelay(true);
        DataOutputStream out =
            new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
        out.writeUTF(url);
        out.writeUTF(outboxNamespace);
        while (true) {
          send(queue.take(), out, socket);
        }
      } catch (IOException e) {
        LockSupport.parkNanos(MILLISECONDS.toNanos(100));
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  private void send(Attempt attempt, DataOutputStream out, Socket socket) throws IOException {
    try {
      out.writeInt(attempt.version);
      out.writeInt(attempt.number);
      out.writeUTF(TargetId.of(attempt.target).toString());
      out.writeBoolean(attempt.commits);
      out.flush();
      if (socket.getInputStream().read() < 0) {
        throw new EOFException();
      }
    } catch (IOException e) {
      cutShort.incrementAndGet();
      queue.addFirst(attempt.again());
      throw e;
    }
    if (!attempt.commits) {
      rolledBack.incrementAndGet();
      queue.addFirst(attempt.again());
    }
  }

  @Override
  public void close() {
    threads.forEach(Thread::interrupt);
    writer.close();
    topic.close();
  }
}
