package io.tidemark.redis;

import io.tidemark.protocol.Frame;
import io.tidemark.protocol.Head;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a region's log. Successive calls may reach different primaries, with different logs. */
public interface LogReader {
  /** The head, without its record of caches; null where there is no log. */
  @Nullable Head head();

  /** The head, with its record of caches. */
  @Nullable Head headWithCaches();

  /** The oldest frames, at most {@code limit}, with {@code after < seq <= through}. */
  List<Frame> frames(long after, long through, int limit);
}
