package io.tidemark.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisDeploymentIT {
  private static final Duration FAILOVER = Duration.ofMinutes(1);

  @TempDir Path dir;

  @Test
  void nodeRestartsEmptyOnItsPortAndIsGoneAfterClose() {
    List<Long> pids;
    try (var redis = RedisDeployment.start(dir.resolve("a \"folder\""), Topology.STANDALONE)) {
      RedisNode node = redis.nodes().get(0);
      node.call("SET", "key", "value");
      node.restart();
      assertThat(node.call("DBSIZE")).isEqualTo("0");
      node.freeze();
      pids = redis.pids();
    }
    assertThat(ProcessHandle.of(pids.get(0))).isEmpty();
  }

  @Test
  void failureToStartQuotesTheLog() {
    var options = RedisOptions.defaults().config("no-such-setting yes");
    assertThatThrownBy(() -> RedisDeployment.start(dir, Topology.STANDALONE, options))
        .hasMessageContainingAll("exited with code 1", "no-such-setting");
  }

  @Test
  void sentinelsPromoteTheReplicaEvenWithTheDefaultUserOff() {
    var options = RedisOptions.defaults().config("user default off");
    try (var redis = RedisDeployment.start(dir, Topology.SENTINEL, options)) {
      assertThat(redis.pids()).hasSize(5);
      assertThat(redis.primaries()).containsExactly(redis.nodes().get(0));
      redis.nodes().get(0).kill();
      await().atMost(FAILOVER).until(() -> redis.primaries().contains(redis.nodes().get(1)));
    }
  }

  @Test
  void clusterPromotesTheReplicaOfAKilledPrimary() {
    var options = RedisOptions.defaults().replicasPerPrimary(1);
    try (var redis = RedisDeployment.start(dir, Topology.CLUSTER, options)) {
      assertThat(redis.primaries()).isEqualTo(redis.nodes().subList(0, 3));
      redis.nodes().get(0).kill();
      await().atMost(FAILOVER).until(() -> redis.primaries().contains(redis.nodes().get(3)));
    }
  }

  @Test
  void proxiedClusterSendsClientsToProxiesThatShareTheirFaults() throws Exception {
    try (var redis =
        RedisDeployment.start(dir, Topology.CLUSTER, RedisOptions.defaults().proxied())) {
      for (RedisNode asked : redis.nodes()) {
        String view = asked.call("CLUSTER", "NODES");
        redis.nodes().forEach(node -> assertThat(view).doesNotContain(":" + node.port() + "@"));
      }
      for (String line : redis.nodes().get(0).call("CLUSTER", "NODES").lines().toList()) {
        URI announced = URI.create("redis://" + line.split("[ @]", 3)[1]);
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), announced.getPort());
            Hold hold = redis.faults().holdReplyTo("PING")) {
          socket.getOutputStream().write("PING\r\n".getBytes(UTF_8));
          hold.awaitHeld();
        }
      }
    }
  }
}
