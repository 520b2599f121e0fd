package io.tidemark.shop.demo;

import io.tidemark.stack.Ports;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import org.h2.jdbcx.JdbcConnectionPool;
import org.h2.tools.Server;

/** H2 in this JVM, which the invalidators reach over loopback to relay its outbox. */
final class ShopDatabase implements AutoCloseable {
  private final String password = UUID.randomUUID().toString();
  final JdbcConnectionPool pool;
  private final Server server;

  ShopDatabase() throws SQLException {
    System.setProperty("h2.bindAddress", "127.0.0.1");
    pool = JdbcConnectionPool.create("jdbc:h2:mem:shop;MODE=PostgreSQL", "shop", password);
    pool.setMaxConnections(64);
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("RUNSCRIPT FROM 'classpath:/io/tidemark/shop/catalog.sql'");
    }
    server = Server.createTcpServer("-tcpPort", "" + Ports.free(), "-tcpDaemon").start();
  }

  /** The invalidators' configuration. They create the outbox's table. */
  String outboxSection() {
    return "outbox: {url: 'jdbc:h2:tcp://127.0.0.1:%d/mem:shop', user: shop, password: '%s', pollInterval: 20ms}"
        .formatted(server.getPort(), password);
  }

  @Override
  public void close() {
    server.stop();
    pool.dispose();
  }
}
