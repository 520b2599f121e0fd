package io.tidemark.invalidator.sql;

import io.tidemark.invalidator.work.Job;
import java.sql.SQLException;
import java.time.Duration;
import org.apache.kafka.common.KafkaException;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A job with a connection of its own, which it drops after a failure. The database may be another
 * one by the time that it reconnects, so each connection begins with the migrations.
 */
public abstract class DatabaseJob implements Job {
  private static final Logger LOG = LoggerFactory.getLogger(DatabaseJob.class);

  protected final Database database;
  private volatile @Nullable Handle handle;

  protected DatabaseJob(Database database) {
    this.database = database;
  }

  /** Runs on each new connection, before its first step. */
  protected void connected(Handle sql) {}

  protected abstract void step(Handle sql) throws InterruptedException, SQLException;

  @Override
  public final void step() throws InterruptedException {
    try {
      Handle sql = handle;
      if (sql == null) {
        sql = database.open();
        handle = sql;
        database.migrate();
        connected(sql);
      }
      step(sql);
    } catch (KafkaException e) {
      throw e; // The connection is not to blame.
    } catch (SQLException | RuntimeException e) {
      disconnect();
      throw e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
    }
  }

  @Override
  public final Duration retryDelay() {
    return Duration.ofSeconds(1);
  }

  @Override
  public final void abort() {
    Handle sql = handle;
    try {
      if (sql != null) {
        sql.getConnection().abort(Runnable::run);
      }
    } catch (SQLException e) {
      LOG.debug("Could not abort a connection", e);
    }
  }

  @Override
  public void finish() {
    disconnect();
  }

  protected final void disconnect() {
    Handle old = handle;
    handle = null;
    try {
      if (old != null) {
        old.close();
      }
    } catch (RuntimeException e) {
      LOG.debug("A connection did not close cleanly", e);
    }
  }
}
