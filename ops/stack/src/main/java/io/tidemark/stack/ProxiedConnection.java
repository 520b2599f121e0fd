package io.tidemark.stack;

import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** One client's connection through a proxy, with a thread for each direction. */
final class ProxiedConnection {
  private static final int CHUNK_BYTES = 64 * 1024;
  private static final int CONNECT_MILLIS = 5_000;

  private final Socket client;
  private final Socket server = new Socket();
  private final int serverPort;
  private final Faults faults;
  private final RequestHistory sent = new RequestHistory();
  private final Queue<Hold> holds = new ConcurrentLinkedQueue<>();
  private final Queue<Hold> replyHolds = new ConcurrentLinkedQueue<>();
  private volatile boolean closed;

  private interface Pump {
    void run() throws IOException, InterruptedException;
  }

  ProxiedConnection(Socket client, int serverPort, Faults faults) {
    this.client = client;
    this.serverPort = serverPort;
    this.faults = faults;
  }

  void start() {
    faults.opened(this);
    pump(
        "proxy-requests",
        () -> {
          server.connect(Ports.address(serverPort), CONNECT_MILLIS);
          server.setTcpNoDelay(true);
          client.setTcpNoDelay(true);
          pump("proxy-replies", this::forwardReplies);
          forwardRequests();
        });
  }

  void holdRequests(Hold hold) throws InterruptedException {
    attach(hold);
    hold.block();
  }

  void holdReplies(Hold hold) {
    attach(hold);
    replyHolds.add(hold);
  }

  boolean leadsTo(int port) {
    return serverPort == port;
  }

  boolean hasSent(String bytes) {
    return sent.contains(bytes);
  }

  boolean isClosed() {
    return closed;
  }

  /** The sockets close first, so that a thread let go by its hold can deliver nothing. */
  void close() {
    closed = true;
    closeQuietly(server);
    closeQuietly(client);
    holds.forEach(Hold::release);
    faults.closed(this);
  }

  static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException alreadyBroken) {
      // It carries no more traffic either way.
    }
  }

  private void attach(Hold hold) {
    hold.attachTo(this);
    holds.add(hold);
    if (closed) {
      hold.release();
    }
  }

  private void forwardRequests() throws IOException, InterruptedException {
    byte[] chunk = new byte[CHUNK_BYTES];
    for (int length; (length = client.getInputStream().read(chunk)) >= 0; ) {
      sent.add(chunk, length);
      faults.beforeRequest(this, sent);
      server.getOutputStream().write(chunk, 0, length);
    }
  }

  private void forwardReplies() throws IOException, InterruptedException {
    byte[] chunk = new byte[CHUNK_BYTES];
    for (int length; (length = server.getInputStream().read(chunk)) >= 0; ) {
      for (Hold hold; (hold = replyHolds.poll()) != null; ) {
        hold.block();
      }
      faults.crossPartitions(this);
      if (!faults.swallowsRepliesTo(sent)) {
        client.getOutputStream().write(chunk, 0, length);
      }
    }
  }

  private void pump(String name, Pump pump) {
    Thread thread =
        new Thread(
            () -> {
              try {
                pump.run();
              } catch (IOException | InterruptedException ended) {
                // Closing passes the end of one side on to the other.
              } finally {
                close();
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
  }
}
