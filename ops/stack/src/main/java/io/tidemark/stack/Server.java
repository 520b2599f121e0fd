package io.tidemark.stack;

import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A server in a child process, which keeps its ports and files across restarts. It ends when it is
 * closed or this JVM ends, however that happens. Closing removes its data and leaves its log.
 */
public abstract class Server implements AutoCloseable {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** For this project's tests, which start a hundred JVMs that each live for seconds. */
  static final List<String> QUICK_START =
      Boolean.getBoolean("tidemark.stack.brief")
          ? List.of(
              "-XX:TieredStopAtLevel=1",
              "-XX:+UseSerialGC",
              "-XX:+UnlockDiagnosticVMOptions",
              "-XX:-BytecodeVerificationRemote")
          : List.of();

  private final String name;
  private final Path data;
  private final Path log;
  private final Thread closeOnExit = new Thread(this::discard, "stack-close");
  private volatile @Nullable ChildProcess process;
  private boolean closed;

  Server(Path dir, String kind, int port) {
    this.name = kind + "-" + port;
    this.data = Folders.createFresh(dir, name);
    this.log = data.resolveSibling(name + ".log");
    Runtime.getRuntime().addShutdownHook(closeOnExit);
  }

  abstract List<String> command();

  abstract boolean isReady();

  /** Ends the process for good. */
  void end() {
    kill();
  }

  /** The id of the current process, or of the last one if it has ended. */
  public final long pid() {
    return process().pid();
  }

  public final boolean isAlive() {
    return process().isAlive();
  }

  /** Everything the server has printed, over all its restarts. */
  public final Path log() {
    return log;
  }

  /** Sends SIGKILL, and returns once the process is gone. */
  public final void kill() {
    process().kill();
  }

  /** Sends SIGTERM, and returns the exit code. */
  public final int stop() {
    process().signal("TERM");
    return process().awaitExit(ChildProcess.PATIENCE);
  }

  /** Sends SIGSTOP: connections stay open, and nothing is answered. */
  public final void freeze() {
    process().signal("STOP");
  }

  public final void thaw() {
    process().signal("CONT");
  }

  /** For a server that is a JVM: the bytes left on its heap after a full collection. */
  public final long liveHeapBytes() {
    List<String> command =
        List.of(JAVA.replaceFirst("java$", "jcmd"), "" + pid(), "GC.class_histogram");
    String histogram = ChildProcess.run(command, ChildProcess.PATIENCE);
    // Its last line is "Total", the objects and the bytes.
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }

  /** Kills the server if it is running, starts it again, and waits until it is ready. */
  public final void restart() {
    restartWithoutWaiting();
    awaitReady();
  }

  public final void restartWithoutWaiting() {
    spawn(command());
  }

  /** Waits until the server serves. If it exits or takes too long, the error quotes its log. */
  public final void awaitReady() {
    await("ready", this::isReady);
  }

  @Override
  public final void close() {
    discard();
    try {
      Runtime.getRuntime().removeShutdownHook(closeOnExit);
    } catch (IllegalStateException exiting) {
      // The hook is running too, and finds nothing left to do.
    }
  }

  @Override
  public final String toString() {
    return name;
  }

  final Path data() {
    return data;
  }

  final void await(String what, BooleanSupplier condition) {
    process().await(what, condition);
  }

  /** Runs a command in place of the current process. */
  final synchronized ChildProcess spawn(List<String> command) {
    if (closed) {
      throw new StackException(name + " is closed");
    }
    if (process != null) {
      kill();
    }
    ChildProcess started = ChildProcess.start(name, command, data, log);
    process = started;
    return started;
  }

  final ChildProcess process() {
    ChildProcess current = process;
    if (current == null) {
      throw new StackException(name + " was never started");
    }
    return current;
  }

  /** Runs the steps that bring this server up, and leaves nothing behind if they fail. */
  final void closeIfFails(Runnable steps) {
    try {
      steps.run();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private synchronized void discard() {
    closed = true;
    if (process != null) {
      end();
    }
    Folders.delete(data);
  }
}
