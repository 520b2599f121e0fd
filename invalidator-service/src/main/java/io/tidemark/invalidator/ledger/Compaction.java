package io.tidemark.invalidator.ledger;

import io.tidemark.invalidator.sql.Database;
import io.tidemark.invalidator.sql.DatabaseJob;
import java.io.File;
import java.sql.SQLException;
import java.time.Duration;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the default H2 file small. Under steady load it grows by kilobytes an event, whatever is
 * deleted. Rewriting it closes the other connections, which reopen.
 */
public final class Compaction extends DatabaseJob {
  private static final Logger LOG = LoggerFactory.getLogger(Compaction.class);
  private static final long MAX_WASTE_BYTES = 512L << 20;
  private static final Duration INTERVAL = Duration.ofSeconds(2);

  private final File file = new File(LedgerSettings.FILE + ".mv.db");
  private long compactBytes;

  public Compaction(Database database) {
    super(database);
  }

  @Override
  protected void step(Handle sql) throws InterruptedException, SQLException {
    Thread.sleep(INTERVAL.toMillis());
    if (file.length() > compactBytes + MAX_WASTE_BYTES) {
      LOG.info("Compacting {}, which has grown to {} MB", file, file.length() >> 20);
      // In plain JDBC, since Jdbi would go on to ask the closed database for its warnings.
      database.inTurn(
          sql, turn -> turn.getConnection().createStatement().execute("SHUTDOWN COMPACT"));
      compactBytes = file.length();
      disconnect();
    }
  }
}
