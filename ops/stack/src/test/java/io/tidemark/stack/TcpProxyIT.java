package io.tidemark.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TcpProxyIT {
  private RedisDeployment redis;
  private RedisNode node;
  private TcpProxy proxy;
  private Faults faults;
  private Client client;

  @BeforeEach
  void start(@TempDir Path dir) throws IOException {
    redis = RedisDeployment.start(dir, Topology.STANDALONE);
    node = redis.nodes().get(0);
    proxy = TcpProxy.start(node.port());
    faults = proxy.faults();
    client = new Client();
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    proxy.close();
    redis.close();
  }

  @Test
  void nthRequestWaitsUntilReleasedWhileOtherConnectionsGoOn() throws IOException {
    Hold hold = faults.holdRequest("zähler", 2);
    assertThat(client.call("INCR zähler")).isEqualTo(":1");
    client.send("INCR zähler");
    hold.awaitHeld();
    try (Client other = new Client()) {
      assertThat(other.call("INCR zähler")).isEqualTo(":2");
    }
    hold.release();
    assertThat(client.read()).isEqualTo(":3");
  }

  @Test
  void droppedRequestNeverReachesTheServer() throws IOException {
    Hold hold = faults.holdRequest("INCR");
    client.send("INCR count");
    hold.drop();
    assertThat(client.read()).isNull();
    assertThat(node.call("EXISTS", "count")).isEqualTo("0");
  }

  @Test
  void heldReplyArrivesOnlyWhenReleased() throws IOException {
    Hold hold = faults.holdReplyTo("INCR");
    client.send("INCR count");
    hold.awaitHeld();
    assertThat(node.call("GET", "count")).isEqualTo("1");
    assertThat(client.replies.ready()).isFalse();
    hold.release();
    assertThat(client.read()).isEqualTo(":1");
  }

  @Test
  void textSplitOverTwoChunksIsFound() throws IOException {
    Hold hold = faults.holdRequest("INCR");
    client.socket.getOutputStream().write("PING\r\nIN".getBytes(UTF_8));
    assertThat(client.read()).isEqualTo("+PONG");
    client.send("CR count");
    hold.awaitHeld();
    assertThat(node.call("EXISTS", "count")).isEqualTo("0");
  }

  @Test
  void repliesAreSwallowedOnlyWhereTheTextWasSent() throws IOException {
    client.call("CLIENT SETNAME marked");
    try (var unused = faults.swallowRepliesOnConnectionsThatSent("marked");
        Client later = new Client();
        Client other = new Client()) {
      later.send("CLIENT SETNAME marked");
      assertThat(other.call("PING")).isEqualTo("+PONG");
      // The server replies and hangs up, so the end of the stream shows that no reply came first.
      for (Client marked : new Client[] {client, later}) {
        marked.send("INCR count\r\nQUIT");
        assertThat(marked.read()).isNull();
      }
      assertThat(node.call("GET", "count")).isEqualTo("2");
    }
    try (Client afterwards = new Client()) {
      assertThat(afterwards.call("CLIENT SETNAME marked")).isEqualTo("+OK");
    }
  }

  @Test
  void aPartitionStopsOnlyItsConnectionsAndDeliversOnceHealed() throws IOException {
    client.call("CLIENT SETNAME marked");
    try (var unused = faults.partition(node.port(), "marked");
        Client other = new Client()) {
      client.send("INCR count");
      await().until(() -> faults.chunksStopped() == 1);
      assertThat(other.call("INCR count")).isEqualTo(":1");
    }
    assertThat(client.read()).isEqualTo(":2");
  }

  @Test
  void droppingConnectionsCutsBothSidesAndAcceptsNewOnes() throws IOException {
    client.call("CLIENT SETNAME dropped");
    faults.dropConnections();
    assertThat(client.read()).isNull();
    await().until(() -> !node.call("CLIENT", "LIST").contains("dropped"));
    try (Client next = new Client()) {
      assertThat(next.call("PING")).isEqualTo("+PONG");
    }
  }

  private final class Client implements AutoCloseable {
    final Socket socket = new Socket(InetAddress.getLoopbackAddress(), proxy.port());
    final BufferedReader replies =
        new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));

    Client() throws IOException {
      socket.setSoTimeout(30_000);
    }

    void send(String command) throws IOException {
      socket.getOutputStream().write((command + "\r\n").getBytes(UTF_8));
    }

    String read() throws IOException {
      return replies.readLine();
    }

    String call(String command) throws IOException {
      send(command);
      return read();
    }

    @Override
    public void close() throws IOException {
      socket.close();
    }
  }
}
