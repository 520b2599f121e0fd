package io.tidemark.client.log;

/**
 * Converts between the log's clock, in microseconds, and the local one, in nanoseconds. A poll
 * found the log's {@code time} somewhere between {@code sent} and {@code received}; each conversion
 * takes the end that makes data look older.
 */
public record LogClock(long time, long sent, long received) {
  public long toLocal(long logTime) {
    return sent + (logTime - time) * 1000;
  }

  public long toLog(long localTime) {
    return time + Math.floorDiv(localTime - received, 1000);
  }
}
