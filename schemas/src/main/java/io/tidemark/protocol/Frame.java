package io.tidemark.protocol;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * One record of a region's log, as the stream holds it and pub/sub carries it. All times are
 * microseconds on the clock of the Redis primary that holds the log.
 *
 * <pre>
 * header  version:1  seq:8  previous:8  vouched:8  opened:8  sourceLag:8      written by formats.lua
 * body    count:2 (length:2 target)*   count:2 (fingerprint:8)*
 * </pre>
 *
 * @param seq Kafka had acknowledged this frame's events before then
 * @param previous the {@code seq} of the frame before; its own in a log's first frame
 * @param vouched every event acknowledged before then is in the log by this frame
 * @param opened when the log began, or everything was last invalidated; entries stamped earlier are
 *     void
 * @param sourceLag how far behind its primary the database that loaders read may be
 * @param events the receipt fingerprints of the events that lie wholly in this frame
 */
public record Frame(
    long seq,
    long previous,
    long vouched,
    long opened,
    long sourceLag,
    List<TargetId> targets,
    List<Long> events) {
  /** With {@link #MAX_TARGET_BYTES}, bounds the work of every script that handles a frame. */
  public static final int MAX_TARGETS = 1000;

  public static final int MAX_TARGET_BYTES = 32 * 1024;

  private static final byte VERSION = 1;

  /** The part of a frame that is known before Redis numbers it. */
  public static byte[] body(Collection<TargetId> targets, List<Long> events) {
    ByteBuffer out =
        ByteBuffer.allocate(
            TargetId.encodedSize(targets) + Short.BYTES + events.size() * Long.BYTES);
    TargetId.write(targets, out);
    out.putShort((short) events.size());
    events.forEach(out::putLong);
    return out.array();
  }

  public static Frame decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      FormatException.checkVersion("frame", in.get(), VERSION);
      long seq = in.getLong();
      long previous = in.getLong();
      long vouched = in.getLong();
      long opened = in.getLong();
      long sourceLag = in.getLong();
      List<TargetId> targets = TargetId.read(in);
      int count = Short.toUnsignedInt(in.getShort());
      List<Long> events = new ArrayList<>(count);
      for (int i = 0; i < count; i++) {
        events.add(in.getLong());
      }
      return new Frame(seq, previous, vouched, opened, sourceLag, targets, events);
    } catch (BufferUnderflowException e) {
      throw new FormatException("frame is cut short");
    }
  }
}
