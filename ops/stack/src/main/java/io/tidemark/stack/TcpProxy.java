package io.tidemark.stack;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** Forwards connections to a loopback port, subject to its {@link Faults}. */
public final class TcpProxy implements AutoCloseable {
  private static final int BACKLOG = 512;

  private final ServerSocket listener;
  private final int serverPort;
  private final Faults faults;
  private final List<ProxiedConnection> connections = new ArrayList<>();

  private TcpProxy(ServerSocket listener, int serverPort, Faults faults) {
    this.listener = listener;
    this.serverPort = serverPort;
    this.faults = faults;
  }

  public static TcpProxy start(int serverPort) {
    return start(serverPort, new Faults());
  }

  /** Starts a proxy that shares its faults with others. */
  public static TcpProxy start(int serverPort, Faults faults) {
    TcpProxy proxy;
    try {
      ServerSocket listener = new ServerSocket();
      listener.bind(Ports.address(Ports.free()), BACKLOG);
      proxy = new TcpProxy(listener, serverPort, faults);
    } catch (IOException e) {
      throw new StackException("cannot start a proxy for port " + serverPort, e);
    }
    Thread acceptor = new Thread(proxy::acceptUntilClosed, "proxy-" + proxy.port());
    acceptor.setDaemon(true);
    acceptor.start();
    return proxy;
  }

  /** The port that clients connect to. */
  public int port() {
    return listener.getLocalPort();
  }

  /** The same with its host, as {@code host:port}. */
  public String address() {
    return Ports.HOST + ":" + port();
  }

  int serverPort() {
    return serverPort;
  }

  public Faults faults() {
    return faults;
  }

  @Override
  public synchronized void close() {
    ProxiedConnection.closeQuietly(listener);
    connections.forEach(ProxiedConnection::close);
  }

  private void acceptUntilClosed() {
    try {
      while (true) {
        forward(listener.accept());
      }
    } catch (IOException closed) {
      close();
    }
  }

  private synchronized void forward(Socket client) throws IOException {
    if (listener.isClosed()) {
      client.close();
      return;
    }
    connections.removeIf(ProxiedConnection::isClosed);
    ProxiedConnection connection = new ProxiedConnection(client, serverPort, faults);
    connections.add(connection);
    connection.start();
  }
}
