package io.tidemark.stack;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Debezium's PostgreSQL connector, writing JSON to Kafka. A table's topic is {@code
 * <database>.<schema>.<table>}, and must exist. It is ready once it is streaming changes.
 */
public final class Debezium extends Server {
  private final List<String> properties = new ArrayList<>();

  private Debezium(Path dir, int postgresPort) {
    super(dir, "debezium", postgresPort);
  }

  /** {@code extras} are more of the connector's properties, each as {@code name=value}. */
  public static Debezium start(
      Path dir, Postgres postgres, String database, String kafka, String... extras) {
    Debezium server = new Debezium(dir, postgres.port());
    server.properties.addAll(
        List.of(
            "bootstrap.servers=" + kafka,
            "name=" + database,
            "topic.prefix=" + database,
            "connector.class=io.debezium.connector.postgresql.PostgresConnector",
            "plugin.name=pgoutput",
            "slot.name=slot_" + Integer.toHexString(database.hashCode()),
            "database.hostname=" + Ports.HOST,
            "database.port=" + postgres.port(),
            "database.user=" + Postgres.USER,
            "database.password=" + postgres.password(),
            "database.dbname=" + database,
            "skipped.operations=none",
            "poll.interval.ms=10",
            "offset.flush.interval.ms=500",
            "offset.storage.file.filename=" + server.data().resolve("offsets")));
    server.properties.addAll(List.of(extras));
    server.closeIfFails(server::restart);
    return server;
  }

  @Override
  List<String> command() {
    Path settings =
        Folders.write(data().resolve("connector.properties"), String.join("\n", properties));
    String classpath =
        Checkout.built("ops/debezium", "classes")
            + File.pathSeparator
            + Checkout.classpath("ops/debezium");
    return List.of(
        JAVA,
        "-Xmx256m",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        classpath,
        "io.tidemark.debezium.Connector",
        settings.toString());
  }

  @Override
  boolean isReady() {
    return process().output().contains("Processing messages");
  }
}
