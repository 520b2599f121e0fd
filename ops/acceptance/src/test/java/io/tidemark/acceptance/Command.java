package io.tidemark.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs one of the jar's commands to its end. */
public final class Command {
  static final Path SERVICE = Path.of("../../invalidator-service");

  private Command() {}

  /** Returns what it printed, and then "exit" and its code. */
  public static String run(String name, Path file, Map<String, String> environment)
      throws Exception {
    return run(environment, name, file.toString());
  }

  public static String run(Map<String, String> environment, String... arguments) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-jar",
            SERVICE.resolve("target/tidemark-invalidator.jar").toString());
    command.command().addAll(List.of(arguments));
    command.environment().keySet().removeIf(variable -> variable.startsWith("TIDEMARK_"));
    command.environment().putAll(environment);
    return output(command);
  }

  public static String output(ProcessBuilder command) throws Exception {
    Process process = command.redirectErrorStream(true).start();
    return new String(process.getInputStream().readAllBytes(), UTF_8) + "exit " + process.waitFor();
  }
}
