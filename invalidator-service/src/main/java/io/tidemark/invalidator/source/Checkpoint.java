package io.tidemark.invalidator.source;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;

/**
 * A place in every partition of a topic: how far a log has come, or where the topic ended when the
 * brokers were asked.
 *
 * <pre>
 * version:1  topicId:16  (offset:8  leaderEpoch:4  targetsDone:4)*
 * </pre>
 */
public record Checkpoint(Uuid topicId, List<Position> positions) {
  /** Every append carries the checkpoint twice. One partition takes 400,000 events a second. */
  static final int MAX_PARTITIONS = 1024;

  private static final byte VERSION = 1;
  private static final int HEADER_BYTES = 17;
  private static final int POSITION_BYTES = 16;

  /**
   * A place in one partition.
   *
   * @param offset the next record
   * @param leaderEpoch lets Kafka tell us if the records before it were replaced; -1 if unknown
   * @param targetsDone how much of that record is already in the log, if it spans frames
   */
  public record Position(long offset, int leaderEpoch, int targetsDone) {
    static final Position START = new Position(0, -1, 0);
  }

  /** A partition that was added later is read from its start. */
  public Position position(int partition) {
    return partition < positions.size() ? positions.get(partition) : Position.START;
  }

  public List<Long> offsets() {
    return positions.stream().map(Position::offset).toList();
  }

  /** Whether every record that lay before {@code end} lies before this. */
  public boolean covers(Checkpoint end) {
    for (int partition = 0; partition < end.positions.size(); partition++) {
      Position ours = position(partition);
      Position theirs = end.position(partition);
      // A newer leader with fewer records has lost some, and will use their offsets again.
      boolean truncated = theirs.offset < ours.offset && theirs.leaderEpoch > ours.leaderEpoch;
      if (ours.offset < theirs.offset || truncated) {
        return false;
      }
    }
    return topicId.equals(end.topicId);
  }

  /** How many records lie between this and {@code end}. */
  public long recordsBefore(Checkpoint end) {
    return IntStream.range(0, end.positions.size())
        .mapToLong(
            partition -> Math.max(0, end.position(partition).offset - position(partition).offset))
        .sum();
  }

  public byte[] encode() {
    ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + positions.size() * POSITION_BYTES);
    out.put(VERSION);
    out.putLong(topicId.getMostSignificantBits()).putLong(topicId.getLeastSignificantBits());
    for (Position position : positions) {
      out.putLong(position.offset).putInt(position.leaderEpoch).putInt(position.targetsDone);
    }
    return out.array();
  }

  public static Checkpoint decode(ByteBuffer bytes) {
    ByteBuffer in = bytes.duplicate();
    if (in.remaining() % POSITION_BYTES != 1 || in.get() != VERSION) {
      throw new IllegalStateException("the log's checkpoint was written by another version");
    }
    Uuid topicId = new Uuid(in.getLong(), in.getLong());
    List<Position> positions = new ArrayList<>();
    while (in.hasRemaining()) {
      positions.add(new Position(in.getLong(), in.getInt(), in.getInt()));
    }
    return new Checkpoint(topicId, positions);
  }
}
