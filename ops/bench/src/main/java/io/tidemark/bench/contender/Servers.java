package io.tidemark.bench.contender;

import io.tidemark.stack.InvalidatorProcess;
import io.tidemark.stack.KafkaBroker;
import io.tidemark.stack.RedisDeployment;
import io.tidemark.stack.Topology;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;

/** One region of Tidemark, and a second Redis so that a peer's keys never mix with ours. */
public final class Servers implements AutoCloseable {
  static final String NAMESPACE = "bench";

  private final Deque<Runnable> stops = new ArrayDeque<>();
  private final KafkaBroker kafka;
  private final RedisDeployment ours;
  private final RedisDeployment theirs;

  private Servers(Path dir) {
    try {
      kafka = KafkaBroker.start(dir);
      stops.push(kafka::close);
      ours = RedisDeployment.start(dir.resolve("tidemark"), Topology.STANDALONE);
      stops.push(ours::close);
      theirs = RedisDeployment.start(dir.resolve("peers"), Topology.STANDALONE);
      stops.push(theirs::close);
      stops.push(
          InvalidatorProcess.start(dir, "local", NAMESPACE, kafka.bootstrap(), ours.uri())::close);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public static Servers start(Path dir) {
    return new Servers(dir);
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
