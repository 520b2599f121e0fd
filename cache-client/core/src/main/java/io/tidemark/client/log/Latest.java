package io.tidemark.client.log;

import org.jspecify.annotations.Nullable;

/**
 * When something last happened, to anything but one given subject. Two times are enough for that.
 */
final class Latest<T> {
  private @Nullable T subject;
  private long time;

  /** The last time for any other subject. */
  private long otherTime;

  void record(T about, long at) {
    if (about.equals(subject)) {
      time = Math.max(time, at);
    } else if (at >= time) {
      otherTime = time;
      subject = about;
      time = at;
    } else {
      otherTime = Math.max(otherTime, at);
    }
  }

  long except(T about) {
    return about.equals(subject) ? otherTime : time;
  }
}
