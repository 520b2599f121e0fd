package io.tidemark.stack;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A class of this JVM's class path, run in a JVM of its own. Its one argument is a loopback port,
 * and it is ready once it listens there.
 */
public final class JavaServer extends Server {
  private final int port;
  private final List<String> command = new ArrayList<>(List.of(JAVA));

  private JavaServer(Path dir, String name, int port) {
    super(dir, name, port);
    this.port = port;
  }

  public static JavaServer start(Path dir, String name, Class<?> main, String... jvmOptions) {
    JavaServer server = new JavaServer(dir, name, Ports.free());
    server.command.addAll(List.of(jvmOptions));
    server.command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), main.getName(), "" + server.port));
    server.closeIfFails(server::restart);
    return server;
  }

  public int port() {
    return port;
  }

  @Override
  List<String> command() {
    return command;
  }

  @Override
  boolean isReady() {
    try (Socket socket = new Socket()) {
      socket.connect(Ports.address(port));
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }
}
