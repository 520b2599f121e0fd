package io.tidemark.bench.contender;

import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.stack.InvalidatorProcess;
import io.tidemark.stack.JavaServer;
import io.tidemark.stack.KafkaBroker;
import io.tidemark.stack.Postgres;
import io.tidemark.stack.RedisDeployment;
import io.tidemark.stack.Sql;
import io.tidemark.stack.Topology;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;

/** One region of Tidemark, and a second Redis so that a peer's keys never mix with ours. */
public final class Servers implements AutoCloseable {
  public static final String NAMESPACE = "bench";

  /** What the stack leaves out unless it is asked, and an invalidator has by default. */
  private static final String[] DEFAULTS = {"canary: {}", "ledger: {}"};

  /** A Redis of Tidemark's, and its invalidator. */
  public record Region(String name, String redis, InvalidatorProcess invalidator) {}

  private final Deque<Runnable> stops = new ArrayDeque<>();
  private final Path dir;
  private final KafkaBroker kafka;
  private final RedisDeployment ours;
  private final RedisDeployment theirs;
  private final InvalidatorProcess invalidator;

  private Servers(Path dir) {
    this.dir = dir;
    try {
      kafka = KafkaBroker.start(dir);
      stops.push(kafka::close);
      ours = RedisDeployment.start(dir.resolve("tidemark"), Topology.STANDALONE);
      stops.push(ours::close);
      theirs = RedisDeployment.start(dir.resolve("peers"), Topology.STANDALONE);
      stops.push(theirs::close);
      invalidator =
          InvalidatorProcess.start(
              dir, "local", NAMESPACE, kafka.bootstrap(), ours.uri(), DEFAULTS);
      stops.push(invalidator::close);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public static Servers start(Path dir) {
    return new Servers(dir);
  }

  /** Starts PostgreSQL, with its default durability. */
  public Sql startDatabase() {
    Postgres postgres = Postgres.start(dir);
    stops.push(postgres::close);
    return postgres.createDatabase("bench");
  }

  /**
   * Starts a second region's invalidator, on the peers' Redis, with one more section of
   * configuration.
   */
  public InvalidatorProcess startOtherRegion(String namespace, String section) {
    InvalidatorProcess invalidator =
        InvalidatorProcess.start(dir, "other", namespace, kafka(), peerRedis(), section);
    stops.push(invalidator::close);
    return invalidator;
  }

  /** The region that every scenario has. */
  public Region region() {
    return new Region("standalone", tidemarkRedis(), invalidator);
  }

  /** Starts another region, on a Redis Cluster of three primaries. */
  public Region startClusterRegion() {
    RedisDeployment cluster = RedisDeployment.start(dir.resolve("cluster"), Topology.CLUSTER);
    stops.push(cluster::close);
    InvalidatorProcess invalidator =
        InvalidatorProcess.start(dir, "cluster", NAMESPACE, kafka(), cluster.uri(), DEFAULTS);
    stops.push(invalidator::close);
    return new Region("Cluster", cluster.uri(), invalidator);
  }

  /** Starts a JVM, and returns the bytes on its heap after a full collection. */
  public long liveHeapOf(Class<?> main, String... jvmOptions) {
    try (JavaServer jvm = JavaServer.start(dir, "service", main, jvmOptions)) {
      return jvm.liveHeapBytes();
    }
  }

  public InvalidationPublisher newPublisher() {
    return InvalidationPublisher.builder().kafka(kafka()).namespace(NAMESPACE).build();
  }

  public InvalidatorProcess invalidator() {
    return invalidator;
  }

  public String kafka() {
    return kafka.bootstrap();
  }

  public String tidemarkRedis() {
    return ours.uri();
  }

  public String peerRedis() {
    return theirs.uri();
  }

  @Override
  public void close() {
    stops.forEach(Runnable::run);
  }
}
