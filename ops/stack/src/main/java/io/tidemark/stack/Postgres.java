package io.tidemark.stack;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A PostgreSQL server with default durability, and logical replication for Debezium. */
public final class Postgres extends Server {
  public static final String USER = "stack";

  /** PostgreSQL refuses to run as root, so root runs it as "nobody". */
  private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

  private static final int NOBODY = 65_534;

  private final Path server = Path.of(Checkout.provision("postgres"));
  private final String password = UUID.randomUUID().toString();
  private final int port;

  private Postgres(Path dir, int port) {
    super(dir, "postgres", port);
    this.port = port;
  }

  /**
   * For root, the files go to the system's temporary folder, since "nobody" may not enter {@code
   * dir}.
   */
  public static Postgres start(Path dir) {
    Postgres server =
        new Postgres(ROOT ? Path.of(System.getProperty("java.io.tmpdir")) : dir, Ports.free());
    server.closeIfFails(
        () -> {
          server.initialise();
          server.restart();
        });
    return server;
  }

  public int port() {
    return port;
  }

  public String password() {
    return password;
  }

  /** Its URL has the credentials in it. */
  public Sql createDatabase(String name) {
    try (Connection connection = DriverManager.getConnection(url("postgres"));
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + statement.enquoteIdentifier(name, true));
      return new Sql(url(name));
    } catch (SQLException e) {
      throw new StackException("cannot create the database " + name + ": " + e, e);
    }
  }

  /**
   * Ends every process at once, so that the next start has to recover. {@link #kill} ends only the
   * first.
   */
  public void crash() {
    process().signal("QUIT");
    process().awaitExit(ChildProcess.PATIENCE);
  }

  @Override
  void end() {
    if (isAlive()) {
      crash();
    }
  }

  @Override
  List<String> command() {
    return program(
        "postgres",
        "-D",
        cluster(),
        "-h",
        Ports.HOST,
        "-p",
        "" + port,
        "-k",
        "",
        "-c",
        "wal_level=logical",
        "-c",
        "dynamic_shared_memory_type=mmap");
  }

  @Override
  boolean isReady() {
    return process().output().contains("ready to accept connections");
  }

  private String url(String database) {
    return "jdbc:postgresql://%s:%d/%s?user=%s&password=%s"
        .formatted(Ports.HOST, port, database, USER, password);
  }

  private String cluster() {
    return data().resolve("cluster").toString();
  }

  private void initialise() {
    Path secret = Folders.write(data().resolve("password"), password);
    if (ROOT) {
      try {
        Files.setAttribute(secret, "unix:uid", NOBODY);
        Files.setAttribute(data(), "unix:uid", NOBODY);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    spawn(
            program(
                "initdb",
                "-D",
                cluster(),
                "-U",
                USER,
                "--pwfile=" + secret,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync"))
        .awaitSuccess();
  }

  private List<String> program(String name, String... arguments) {
    List<String> command = new ArrayList<>();
    if (ROOT) {
      command.addAll(
          List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
    }
    command.add(server.resolveSibling(name).toString());
    command.addAll(List.of(arguments));
    return command;
  }
}
