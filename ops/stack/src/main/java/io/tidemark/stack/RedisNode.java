package io.tidemark.stack;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One Redis or Valkey process. It has no persistence unless configured to, so restarts empty. */
public final class RedisNode extends Server {
  /** The ACL user for set-up, replication and sentinels. */
  public static final String USER = "stack";

  private static final Duration COMMAND_LIMIT = Duration.ofSeconds(30);

  private final String program;
  private final int port;
  private final boolean sentinel;

  RedisNode(Path dir, String program, int port, boolean sentinel) {
    super(dir, sentinel ? "sentinel" : "redis", port);
    this.program = program;
    this.port = port;
    this.sentinel = sentinel;
  }

  /** The node's own port, never a proxy's. */
  public int port() {
    return port;
  }

  /** The node's own address, never a proxy's. */
  public String uri() {
    return uri(port);
  }

  static String uri(int port) {
    return "redis://" + Ports.HOST + ":" + port;
  }

  /**
   * Runs one command with every permission, and returns the reply as {@code redis-cli} prints it.
   *
   * @throws StackException if the node does not answer, or answers with an error
   */
  public String call(String... command) {
    String cli = program.replaceFirst("-server$", "-cli");
    List<String> line = new ArrayList<>(List.of(cli, "-e", "-h", Ports.HOST, "-p", "" + port));
    if (!sentinel) {
      line.addAll(List.of("--user", USER, "--pass", USER, "--no-auth-warning"));
    }
    line.addAll(List.of(command));
    return ChildProcess.run(line, COMMAND_LIMIT);
  }

  /** The first number on a line of {@code INFO}. Zero if there is none, as for an unseen error. */
  public long info(String field) {
    Pattern number = Pattern.compile("(?m)^" + Pattern.quote(field) + ":(?:\\w+=)?(-?\\d+)");
    Matcher line = number.matcher(call("INFO", "all"));
    return line.find() ? Long.parseLong(line.group(1)) : 0;
  }

  void start(List<String> extraConfig) {
    List<String> config = new ArrayList<>();
    config.add("bind " + Ports.HOST);
    config.add("port " + port);
    config.add("dir \"" + data().toString().replace("\\", "\\\\").replace("\"", "\\\"") + "\"");
    if (!sentinel) {
      config.addAll(
          List.of(
              "save \"\"",
              "repl-diskless-sync-delay 0",
              "repl-diskless-load swapdb",
              "user " + USER + " on >" + USER + " ~* &* +@all",
              "masteruser " + USER,
              "masterauth " + USER));
    }
    config.addAll(extraConfig);
    Folders.write(configFile(), String.join("\n", config) + "\n");
    restart();
  }

  public boolean isPrimary() {
    return isAlive() && call("ROLE").startsWith("master");
  }

  void awaitReply(String what, String expected, String... command) {
    await(what, () -> call(command).contains(expected));
  }

  @Override
  List<String> command() {
    String config = configFile().toString();
    return sentinel ? List.of(program, config, "--sentinel") : List.of(program, config);
  }

  @Override
  boolean isReady() {
    try {
      return call("PING").equals("PONG");
    } catch (StackException notYet) {
      return false;
    }
  }

  private Path configFile() {
    return data().resolve("redis.conf");
  }
}
