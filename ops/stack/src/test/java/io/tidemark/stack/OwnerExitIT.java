package io.tidemark.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OwnerExitIT {
  /** A JVM that starts a server, freezes it, and never closes it. */
  static final class Owner {
    public static void main(String[] args) throws InterruptedException {
      RedisNode node = RedisDeployment.start(Path.of(args[0]), Topology.STANDALONE).nodes().get(0);
      node.freeze();
      System.out.println("started " + node.pid() + ".");
      Thread.currentThread().join();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "KILL"})
  void noProcessOutlivesItsOwner(String signal, @TempDir Path dir) {
    String classpath = System.getProperty("java.class.path");
    ChildProcess owner =
        ChildProcess.start(
            "owner",
            List.of(Server.JAVA, "-cp", classpath, Owner.class.getName(), dir.toString()),
            dir.resolve("owner.log"));
    try {
      owner.await("started", () -> owner.output().contains("started"));
      List<ProcessHandle> children =
          ProcessHandle.of(owner.pid()).orElseThrow().descendants().toList();
      assertThat(children).anyMatch(child -> owner.output().contains(" " + child.pid() + "."));

      owner.signal(signal);

      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> children.stream().noneMatch(OwnerExitIT::runs));
    } finally {
      owner.kill();
    }
  }

  /** In a container without an init, a dead orphan is never reaped; it has no command, though. */
  private static boolean runs(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }
}
