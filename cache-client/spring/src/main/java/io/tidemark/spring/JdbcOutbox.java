package io.tidemark.spring;

import io.tidemark.Invalidation;
import io.tidemark.publisher.Outbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The outbox table in the application's database. */
final class JdbcOutbox {
  private final Outbox outbox;
  private final DataSource dataSource;

  JdbcOutbox(Outbox outbox, DataSource dataSource) {
    this.outbox = outbox;
    this.dataSource = dataSource;
  }

  /** Returns false if this thread's transaction cannot write to that database. */
  boolean addToTransaction(List<Invalidation> events) {
    try {
      if (TransactionSynchronizationManager.getResource(dataSource)
              instanceof ConnectionHolder holder
          && !TransactionSynchronizationManager.isCurrentTransactionReadOnly()
          && !holder.getConnection().getAutoCommit()) {
        insert(holder.getConnection(), events);
        return true;
      }
      return false;
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  /** In a transaction of its own. */
  void commit(List<Invalidation> events) {
    try (Connection connection = dataSource.getConnection()) {
      boolean autoCommit = connection.getAutoCommit();
      connection.setAutoCommit(false);
      try {
        insert(connection, events);
        connection.commit();
      } finally {
        connection.rollback();
        connection.setAutoCommit(autoCommit);
      }
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private void insert(Connection connection, List<Invalidation> events) throws SQLException {
    for (Invalidation event : events) {
      outbox.publish(connection, event);
    }
  }

  private static RuntimeException failed(SQLException cause) {
    return new UncategorizedSQLException("writing to tidemark.outbox", null, cause);
  }
}
