package io.tidemark.client;

/** A moment before the source was read, on the log's clock and on the local one. */
record Snapshot(long stamp, long takenAt, long logVersion) {}
