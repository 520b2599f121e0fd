package io.tidemark.chaos.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.Invalidation;
import io.tidemark.Target;
import io.tidemark.protocol.TargetId;
import io.tidemark.publisher.Outbox;
import io.tidemark.stack.Sql;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A write service in a JVM of its own, so that it can be killed in mid-transaction. It records each
 * write in a table, at most once, and never talks to Kafka.
 */
public final class SqlWriter {
  public static final List<String> TABLES = List.of("by_tag", "by_key", "by_cache");

  private static final long LONGEST_DAWDLE_NANOS = 4_000_000;

  private SqlWriter() {}

  public static void main(String[] args) throws IOException {
    try (ServerSocket listener =
        new ServerSocket(Integer.parseInt(args[0]), 50, InetAddress.getLoopbackAddress())) {
      while (true) {
        Socket socket = listener.accept();
        new Thread(() -> serve(socket)).start();
      }
    }
  }

  /** {@link SqlWrites} has the other end. */
  private static void serve(Socket socket) {
    try (socket;
        DataInputStream in = new DataInputStream(socket.getInputStream());
        Connection transaction = new Sql(in.readUTF()).begin()) {
      socket.setTcpNoDelay(true);
      String namespace = in.readUTF();
      Outbox outbox = namespace.isEmpty() ? null : Outbox.forNamespace(namespace);
      while (true) {
        write(
            transaction,
            outbox,
            in.readInt(),
            in.readInt(),
            TargetId.wrap(in.readUTF().getBytes(UTF_8)).target());
        // So that transactions commit out of order, and a kill finds some of them open.
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(LONGEST_DAWDLE_NANOS));
        if (in.readBoolean()) {
          transaction.commit();
        } else {
          transaction.rollback();
        }
        socket.getOutputStream().write(1);
      }
    } catch (IOException | SQLException e) {
      // The caller sees the socket close, and tries again.
    }
  }

  private static void write(
      Connection transaction, @Nullable Outbox outbox, int version, int attempt, Target target)
      throws SQLException {
    String table;
    String name;
    if (target instanceof Target.Key key) {
      table = "by_key";
      name = key.key();
    } else if (target instanceof Target.Cache cache) {
      table = "by_cache";
      name = cache.name();
    } else {
      table = "by_tag";
      name = ((Target.Tag) target).name();
    }
    try (PreparedStatement insert =
        transaction.prepareStatement(
            "INSERT INTO " + table + " VALUES (?, ?, ?) ON CONFLICT DO NOTHING")) {
      insert.setInt(1, version);
      insert.setInt(2, attempt);
      insert.setString(3, name);
      // If an earlier attempt committed unheard, its event must do: a second would hide its loss.
      if (insert.executeUpdate() == 1 && outbox != null) {
        outbox.publish(
            transaction,
            Invalidation.builder().target(target).tags("write:" + version + ":" + attempt).build());
      }
    }
  }
}
