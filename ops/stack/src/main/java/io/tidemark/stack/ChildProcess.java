package io.tidemark.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * One run of a program, which cannot outlive this JVM.
 *
 * <p>No shutdown hook runs after {@code kill -9}, so each process has a guard: a shell that reads a
 * pipe from this JVM, and kills the process when the pipe closes.
 */
final class ChildProcess {
  /** Generous, since it only decides how long a failure takes to be reported. */
  static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final String GUARD = "trap '' INT TERM HUP; read -r _; kill -9 \"$1\"";
  private static final int POLL_MILLIS = 25;
  private static final int QUOTED_LINES = 25;

  private final String name;
  private final Process process;
  private final Path log;
  private final int logStart;

  private ChildProcess(String name, Process process, Path log, int logStart) {
    this.name = name;
    this.process = process;
    this.log = log;
    this.logStart = logStart;
  }

  /** Starts a program with its output appended to {@code log}. */
  static ChildProcess start(String name, List<String> command, Path log) {
    return start(name, command, Path.of("").toAbsolutePath(), log);
  }

  static ChildProcess start(String name, List<String> command, Path workingDir, Path log) {
    int logStart = Math.toIntExact(log.toFile().length());
    Process process =
        spawn(
            new ProcessBuilder(command)
                .directory(workingDir.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile())));
    Process guard = spawn(new ProcessBuilder("sh", "-c", GUARD, "guard", "" + process.pid()));
    // Through the handle, because Process.destroyForcibly would also close the guard's pipe.
    var unused = process.onExit().thenRun(() -> guard.toHandle().destroyForcibly());
    return new ChildProcess(name, process, log, logStart);
  }

  /** Runs a short command to its end, and returns what it printed. */
  static String run(List<String> command, Duration limit) {
    try {
      Path output = Files.createTempFile("tidemark-", ".out");
      try {
        ChildProcess child = start(command.get(0), command, output);
        if (child.awaitExit(limit) != 0) {
          throw new StackException(child.name + " failed: " + child.output().strip());
        }
        return child.output().strip();
      } finally {
        Files.delete(output);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Process spawn(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new StackException("cannot start " + builder.command().get(0) + ": " + e, e);
    }
  }

  long pid() {
    return process.pid();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** What this run has printed so far. */
  String output() {
    try {
      byte[] bytes = Files.readAllBytes(log);
      return new String(bytes, logStart, bytes.length - logStart, UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for a condition, and fails at once if the process exits first. */
  void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      if (exitsWithin(POLL_MILLIS)) {
        throw failure("exited with code " + process.exitValue() + " before it was " + what);
      }
      if (System.nanoTime() - deadline > 0) {
        throw failure("was not " + what + " after " + PATIENCE.toSeconds() + " s");
      }
    }
  }

  int awaitExit(Duration limit) {
    try {
      if (!exitsWithin(limit.toMillis())) {
        throw failure("had not exited after " + limit.toSeconds() + " s");
      }
      return process.exitValue();
    } finally {
      kill();
    }
  }

  void awaitSuccess() {
    int code = awaitExit(PATIENCE);
    if (code != 0) {
      throw failure("exited with code " + code);
    }
  }

  void signal(String signal) {
    if (!process.isAlive()) {
      throw failure("is not running, so it cannot be sent SIG" + signal);
    }
    run(List.of("sh", "-c", "kill -" + signal + " " + pid()), PATIENCE);
  }

  /** Returns once the process is gone, even on an interrupted thread. */
  void kill() {
    process.destroyForcibly().onExit().orTimeout(PATIENCE.toMillis(), MILLISECONDS).join();
  }

  private boolean exitsWithin(long millis) {
    try {
      return process.waitFor(millis, MILLISECONDS);
    } catch (InterruptedException e) {
      throw StackException.interrupted(e);
    }
  }

  private StackException failure(String problem) {
    List<String> lines = output().lines().toList();
    List<String> tail = lines.subList(Math.max(0, lines.size() - QUOTED_LINES), lines.size());
    return new StackException(
        "%s %s. The end of %s:\n  %s".formatted(name, problem, log, String.join("\n  ", tail)));
  }
}
