package io.tidemark.redis;

import io.tidemark.protocol.Frame;
import java.util.List;

/**
 * Pages through the frames between a time and a head, and notices if any are missing: trimmed away,
 * or lost to a failover between two pages.
 */
public final class LogCursor {
  private static final int PAGE_FRAMES = 32;

  private final LogReader log;
  private final long through;
  private long position;
  private boolean started;
  private long missed;

  /** {@code through} is the {@code seq} of a head that the caller has read. */
  public LogCursor(LogReader log, long after, long through) {
    this.log = log;
    this.position = after;
    this.through = through;
  }

  /** The next frames, or none at the end. */
  public List<Frame> next() {
    if (position >= through) {
      return List.of();
    }
    List<Frame> page = log.frames(position, through, PAGE_FRAMES);
    if (page.isEmpty()) {
      return giveUp();
    }
    for (Frame frame : page) {
      if (started && frame.previous() != position) {
        return giveUp();
      }
      if (frame.previous() > position) {
        missed = frame.previous();
      }
      started = true;
      position = frame.seq();
    }
    return page;
  }

  /** At the end: the newest {@code seq} that a missing frame may have had, or 0 if none is. */
  public long missed() {
    return missed;
  }

  private List<Frame> giveUp() {
    missed = through;
    position = through;
    return List.of();
  }
}
