package io.tidemark.invalidator.sql;

import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.Jdbi;
import org.postgresql.ds.PGSimpleDataSource;

/** One of our schemas in one database. Nothing connects until a job does, on its own thread. */
public final class Database {
  private static final int CONNECT_SECONDS = 5;
  private static final int STATEMENT_SECONDS = 30;
  private static final int MIGRATION_SECONDS = 3600;

  /**
   * A frozen replica's locks are freed for the others. And a lost commit of ours costs only work
   * that is done again, so it need not wait for the disk. Our tables go from empty to huge faster
   * than their statistics do, and a plan made for an empty one must not scan.
   */
  private static final String SESSION =
      "SET idle_in_transaction_session_timeout = '8s'; SET statement_timeout = '25s';"
          + " SET synchronous_commit = off; SET default_transaction_isolation = 'read committed';"
          + " SET enable_seqscan = off; SET jit = off";

  private final DatabaseSettings settings;
  private final Schema schema;
  private final Jdbi jdbi;
  private final Lock turn = new ReentrantLock(true);

  public Database(DatabaseSettings settings, Schema schema) {
    this.settings = settings;
    this.schema = schema;
    this.jdbi = Jdbi.create(dataSource(STATEMENT_SECONDS));
  }

  public boolean isPostgres() {
    return settings.isPostgres();
  }

  /**
   * Returns how many migrations it applied.
   *
   * @throws IllegalStateException if a newer release has migrated the database
   */
  public synchronized int migrate() {
    return schema.migrate(dataSource(MIGRATION_SECONDS), isPostgres());
  }

  /** Runs bulk writes. On H2 they take turns, or the ledger would outrun its retention. */
  public <T, X extends Exception> T inTurn(Handle sql, HandleCallback<T, X> work) throws X {
    if (isPostgres()) {
      return work.withHandle(sql);
    }
    turn.lock();
    try {
      return work.withHandle(sql);
    } finally {
      turn.unlock();
    }
  }

  /** A new connection, which the caller closes. */
  public Handle open() {
    Handle handle = jdbi.open();
    try {
      if (isPostgres()) {
        handle.execute(SESSION);
      }
      return handle;
    } catch (RuntimeException e) {
      handle.close();
      throw e;
    }
  }

  private DataSource dataSource(int replySeconds) {
    if (!isPostgres()) {
      JdbcDataSource h2 = new JdbcDataSource();
      h2.setURL(settings.url());
      h2.setUser(Objects.toString(settings.user(), ""));
      h2.setPassword(Objects.toString(settings.password(), ""));
      return h2;
    }
    PGSimpleDataSource postgres = new PGSimpleDataSource();
    postgres.setURL(settings.url());
    postgres.setLoginTimeout(CONNECT_SECONDS);
    postgres.setSocketTimeout(replySeconds);
    postgres.setTcpKeepAlive(true);
    postgres.setReWriteBatchedInserts(true);
    postgres.setApplicationName("tidemark-" + schema);
    if (settings.user() != null) {
      postgres.setUser(settings.user());
    }
    if (settings.password() != null) {
      postgres.setPassword(settings.password());
    }
    return postgres;
  }
}
