package io.tidemark.stack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * Forces orderings and failures on the connections through one or more {@link TcpProxy proxies}.
 *
 * <p>A proxy knows no protocol. It sees requests as chunks, each whatever one read from the socket
 * returned, so pipelined commands can share a chunk. Text is matched as UTF-8, and case matters.
 * Text that straddles two chunks counts for the second.
 */
public final class Faults {
  private final Set<ProxiedConnection> connections = ConcurrentHashMap.newKeySet();
  private final List<Trigger> triggers = new CopyOnWriteArrayList<>();
  private final List<String> swallowed = new CopyOnWriteArrayList<>();
  private final List<Partition> partitions = new CopyOnWriteArrayList<>();
  private final AtomicLong chunksStopped = new AtomicLong();

  private volatile Duration delay = Duration.ZERO;

  private record Partition(Predicate<ProxiedConnection> cuts, CountDownLatch healed) {}

  private record Trigger(String bytes, AtomicInteger remaining, boolean onReply, Hold hold) {}

  /** A fault that lasts until it is closed. */
  public interface Fault extends AutoCloseable {
    @Override
    void close();
  }

  /** Stops one connection's requests just before the next chunk that contains {@code text}. */
  public Hold holdRequest(String text) {
    return holdRequest(text, 1);
  }

  /**
   * Stops one connection's requests just before the {@code nth} chunk that contains {@code text},
   * counting from 1, from now, and over all connections.
   */
  public Hold holdRequest(String text, int nth) {
    if (nth < 1) {
      throw new IllegalArgumentException("nth counts from 1, but is " + nth);
    }
    return arm(text, nth, false, new Hold("request " + nth + " containing " + text));
  }

  /**
   * Forwards the next request that contains {@code text}, and holds that connection's replies. The
   * first reply held can be to an earlier request, if one was still unanswered.
   */
  public Hold holdReplyTo(String text) {
    return arm(text, 1, true, new Hold("reply to a request containing " + text));
  }

  /** The same for a Redis command. Its name alone would also match a script that calls it. */
  public Hold holdReplyToCommand(String name) {
    return holdReplyTo("$" + name.length() + "\r\n" + name + "\r\n");
  }

  /**
   * Discards what servers send on every connection, existing or new, that has sent {@code text}.
   * The sockets stay open. Of what a connection sent before this call, the first MiB is searched.
   */
  public Fault swallowRepliesOnConnectionsThatSent(String text) {
    String bytes = asBytes(text);
    swallowed.add(bytes);
    return () -> swallowed.remove(bytes);
  }

  /**
   * Stops all traffic, both ways, on existing and new connections. As in a network, the sockets
   * stay open, and what was sent arrives once the partition is closed.
   */
  public Fault partition() {
    return partition(connection -> true);
  }

  /** Like {@link #partition()}, for the connections to one server that have sent {@code text}. */
  public Fault partition(int serverPort, String text) {
    String bytes = asBytes(text);
    return partition(connection -> connection.leadsTo(serverPort) && connection.hasSent(bytes));
  }

  private Fault partition(Predicate<ProxiedConnection> cuts) {
    Partition partition = new Partition(cuts, new CountDownLatch(1));
    partitions.add(partition);
    return () -> {
      partitions.remove(partition);
      partition.healed().countDown();
    };
  }

  /** Holds back each chunk that a client sends, as a distant server's network would. */
  public Fault delay(Duration time) {
    delay = time;
    return () -> delay = Duration.ZERO;
  }

  /** How many chunks have been swallowed or have met a partition, to show that a fault took. */
  public long chunksStopped() {
    return chunksStopped.get();
  }

  /** Cuts every open connection. New ones are still accepted. */
  public void dropConnections() {
    connections.forEach(ProxiedConnection::close);
  }

  void opened(ProxiedConnection connection) {
    connections.add(connection);
  }

  void closed(ProxiedConnection connection) {
    connections.remove(connection);
  }

  /** Called before a chunk is forwarded to the server. Blocks while that chunk is held. */
  void beforeRequest(ProxiedConnection connection, RequestHistory sent)
      throws InterruptedException {
    swallowed.forEach(sent::contains);
    NANOSECONDS.sleep(delay.toNanos());
    crossPartitions(connection);
    for (Trigger trigger : List.copyOf(triggers)) {
      if (sent.lastChunkContains(trigger.bytes()) && trigger.remaining().decrementAndGet() == 0) {
        triggers.remove(trigger);
        if (trigger.onReply()) {
          connection.holdReplies(trigger.hold());
        } else {
          connection.holdRequests(trigger.hold());
        }
      }
    }
  }

  boolean swallowsRepliesTo(RequestHistory sent) {
    boolean swallows = swallowed.stream().anyMatch(sent::contains);
    if (swallows) {
      chunksStopped.incrementAndGet();
    }
    return swallows;
  }

  /** Blocks while the connection is cut by a partition. */
  void crossPartitions(ProxiedConnection connection) throws InterruptedException {
    for (Partition partition : partitions) {
      if (partition.cuts().test(connection)) {
        chunksStopped.incrementAndGet();
        partition.healed().await();
      }
    }
  }

  private Hold arm(String text, int nth, boolean onReply, Hold hold) {
    triggers.add(new Trigger(asBytes(text), new AtomicInteger(nth), onReply, hold));
    return hold;
  }

  /** One char for each byte, which is how {@link RequestHistory} keeps traffic. */
  private static String asBytes(String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("the text to look for is empty");
    }
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }
}
