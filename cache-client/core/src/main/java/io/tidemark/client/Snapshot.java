package io.tidemark.client;

import io.tidemark.client.log.Age;

/**
 * A moment before the source was read.
 *
 * @param replica how old a replica's data may have been at that moment
 */
record Snapshot(Age taken, Age replica, long logVersion) {
  long takenAt() {
    return taken.local();
  }
}
