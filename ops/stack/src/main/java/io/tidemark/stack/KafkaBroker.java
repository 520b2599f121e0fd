package io.tidemark.stack;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A one-node Kafka cluster. It does not create topics on first use. */
public final class KafkaBroker extends Server {
  /** A system property for benchmarks. A test is over before the optimising compiler pays off. */
  public static final String OPTIMISED = "tidemark.stack.optimised";

  // The short session lets a killed broker register again in seconds.
  private static final String DEFAULTS =
      """
      process.roles=broker,controller
      node.id=1
      controller.listener.names=CONTROLLER
      inter.broker.listener.name=PLAINTEXT
      auto.create.topics.enable=false
      offsets.topic.replication.factor=1
      offsets.topic.num.partitions=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.state.log.num.partitions=1
      share.coordinator.state.topic.replication.factor=1
      share.coordinator.state.topic.min.isr=1
      group.initial.rebalance.delay.ms=0
      broker.session.timeout.ms=3000
      broker.heartbeat.interval.ms=500
      log.cleaner.dedupe.buffer.size=4194304
      """;

  private final String bootstrap;
  private final String saslBootstrap = Ports.HOST + ":" + Ports.free();
  private final Map<String, String> passwords;

  private KafkaBroker(Path dir, int port, Map<String, String> passwords) {
    super(dir, "kafka", port);
    this.bootstrap = Ports.HOST + ":" + port;
    this.passwords = Map.copyOf(passwords);
  }

  public static KafkaBroker start(Path dir) {
    return start(dir, Map.of());
  }

  /** Starts a broker whose {@code properties} add to the defaults or replace them. */
  public static KafkaBroker start(Path dir, Map<String, String> properties) {
    return start(dir, properties, Map.of());
  }

  /** Also listens on {@link #saslBootstrap} for SASL/PLAIN, with these passwords by user name. */
  public static KafkaBroker start(
      Path dir, Map<String, String> properties, Map<String, String> passwords) {
    return start(dir, properties, passwords, null);
  }

  private static KafkaBroker start(
      Path dir,
      Map<String, String> properties,
      Map<String, String> passwords,
      @Nullable TcpProxy proxy) {
    KafkaBroker broker = new KafkaBroker(dir, Ports.free(), passwords);
    broker.closeIfFails(
        () -> {
          broker.configure(properties, proxy);
          broker.formatStorage();
          broker.restart();
        });
    return broker;
  }

  /**
   * Also listens where {@code proxy} leads, and advertises the proxy there. A client that starts
   * from the proxy's address so never goes round it.
   */
  public static KafkaBroker startBehind(Path dir, TcpProxy proxy) {
    return start(dir, Map.of(), Map.of(), proxy);
  }

  /** The address of the listener that needs no authentication. */
  public String bootstrap() {
    return bootstrap;
  }

  /** The address of the {@code SASL_PLAINTEXT} listener. */
  public String saslBootstrap() {
    if (passwords.isEmpty()) {
      throw new IllegalStateException("this broker was started without SASL users");
    }
    return saslBootstrap;
  }

  @Override
  List<String> command() {
    return java("kafka.Kafka", configFile().toString());
  }

  @Override
  boolean isReady() {
    return process().output().contains("Kafka Server started");
  }

  private Path configFile() {
    return data().resolve("server.properties");
  }

  private void configure(Map<String, String> overrides, @Nullable TcpProxy proxy) {
    String controller = Ports.HOST + ":" + Ports.free();
    String listeners = "PLAINTEXT://" + bootstrap;
    Properties config = new Properties();
    if (!passwords.isEmpty()) {
      listeners += ",SASL_PLAINTEXT://" + saslBootstrap;
      config.setProperty("sasl.enabled.mechanisms", "PLAIN");
      config.setProperty("listener.name.sasl_plaintext.plain.sasl.jaas.config", loginModule());
    }
    String advertised = listeners;
    if (proxy != null) {
      listeners += ",PROXIED://" + Ports.HOST + ":" + proxy.serverPort();
      advertised += ",PROXIED://" + proxy.address();
    }
    config.setProperty("listeners", listeners + ",CONTROLLER://" + controller);
    config.setProperty("advertised.listeners", advertised);
    config.setProperty(
        "listener.security.protocol.map",
        "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,PROXIED:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT");
    config.setProperty("controller.quorum.voters", "1@" + controller);
    config.setProperty("log.dirs", data().resolve("topics").toString());
    try (OutputStream out = Files.newOutputStream(configFile())) {
      config.load(new StringReader(DEFAULTS));
      overrides.forEach(config::setProperty);
      config.store(out, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String loginModule() {
    return passwords.entrySet().stream()
        .map(user -> "user_%s=\"%s\"".formatted(user.getKey(), user.getValue()))
        .collect(
            joining(" ", "org.apache.kafka.common.security.plain.PlainLoginModule required ", ";"));
  }

  private void formatStorage() {
    String clusterId = UUID.randomUUID().toString().replace("-", "").substring(0, 21) + "A";
    spawn(java("kafka.tools.StorageTool", "format", "-t", clusterId, "-c", configFile().toString()))
        .awaitSuccess();
  }

  private static List<String> java(String... classAndArguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                JAVA,
                "-Xmx384m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=" + (Boolean.getBoolean(OPTIMISED) ? 4 : 1),
                "-Dorg.slf4j.simpleLogger.showDateTime=true",
                "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
                "-cp",
                Checkout.classpath("ops/broker")));
    command.addAll(QUICK_START);
    command.addAll(List.of(classAndArguments));
    return command;
  }
}
