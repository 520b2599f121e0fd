package io.tidemark.invalidator.ledger;

import io.tidemark.invalidator.source.Checkpoint;
import io.tidemark.invalidator.source.Checkpoint.Position;
import io.tidemark.invalidator.source.HistoryLostException;
import io.tidemark.invalidator.source.Topic;
import io.tidemark.invalidator.source.TopicReader;
import io.tidemark.invalidator.sql.Database;
import io.tidemark.invalidator.sql.DatabaseJob;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jspecify.annotations.Nullable;

/** Copies one topic into the ledger, each record exactly once. */
public final class Recorder extends DatabaseJob {
  private static final long BATCH_BYTES = 2 << 20;

  /** How often an idle one looks for new partitions, or a new topic. */
  private static final Duration LOOK_INTERVAL = Duration.ofSeconds(2);

  private static final Duration GIVE_WAY = Duration.ofSeconds(1);

  private final Topic topic;
  private final TopicReader reader;
  private final Topics topics;
  private final Supplier<Rows> newRows;
  private final Pace pace;
  private int number;
  private long lookedAt;

  /** What the database had when we last looked; null if we must look again. */
  private @Nullable Checkpoint stored;

  public Recorder(Database database, Topic topic, Topics topics, Supplier<Rows> newRows) {
    super(database);
    this.topic = topic;
    this.reader = new TopicReader(topic);
    this.topics = topics;
    this.newRows = newRows;
    this.pace = new Pace(!database.isPostgres());
  }

  @Override
  protected void connected(Handle sql) {
    stored = null;
  }

  @Override
  protected void step(Handle sql) throws InterruptedException, SQLException {
    Checkpoint from = stored != null ? stored : resume(sql);
    stored = null;
    Rows rows = newRows.get();
    Checkpoint to;
    boolean goOn = true;
    try {
      reader.poll(BATCH_BYTES, rows::add);
      to = reader.position();
    } catch (HistoryLostException e) {
      to = skip(e, rows);
      goOn = false;
    }
    if (goOn && to.equals(from) && System.nanoTime() - lookedAt < LOOK_INTERVAL.toNanos()) {
      stored = to;
      return;
    }
    lookedAt = System.nanoTime();
    // Records are fetched by the topic's name, which may have passed to another topic meanwhile.
    Checkpoint end = topic.end();
    if (!end.topicId().equals(from.topicId())) {
      return;
    }
    if (!to.equals(from) && !commit(sql, from, to, rows)) {
      Thread.sleep(GIVE_WAY.toMillis());
      return;
    }
    if (goOn && end.positions().size() <= to.positions().size()) {
      stored = to;
    }
    Pace.Batch batch = new Pace.Batch(from, to, System.nanoTime() - lookedAt);
    Thread.sleep(pace.restAfter(batch, end, lookedAt).toMillis());
  }

  private Checkpoint resume(Handle sql) {
    Checkpoint start = topic.start();
    lookedAt = System.nanoTime();
    number = topics.numberOf(sql, start.topicId().toString());
    List<Position> oldest =
        start.offsets().stream().map(offset -> new Position(offset, -1, 0)).toList();
    Checkpoint found = Topics.checkpoint(sql, number, new Checkpoint(start.topicId(), oldest));
    reader.seek(found, Math.max(oldest.size(), found.positions().size()));
    return found;
  }

  /** To the nearest place that Kafka has. */
  private Checkpoint skip(HistoryLostException lost, Rows rows) {
    Checkpoint start = topic.start();
    Checkpoint end = topic.end();
    Checkpoint reached = reader.position();
    List<Position> positions = new ArrayList<>(reached.positions());
    lost.offsets()
        .forEach(
            (partition, offset) -> {
              long next =
                  Math.min(
                      Math.max(offset, start.position(partition).offset()),
                      end.position(partition).offset());
              rows.addGap(partition, offset, next);
              positions.set(partition, new Position(next, -1, 0));
            });
    return new Checkpoint(reached.topicId(), positions);
  }

  private boolean commit(Handle sql, Checkpoint from, Checkpoint to, Rows rows)
      throws SQLException {
    HandleCallback<Boolean, SQLException> work =
        transaction -> {
          boolean first = Topics.advance(transaction, number, from, to);
          if (first) {
            rows.write(transaction, topics, number);
          }
          return first;
        };
    return database.inTurn(sql, turn -> turn.inTransaction(work));
  }

  @Override
  public void finish() {
    super.finish();
    reader.close();
  }
}
