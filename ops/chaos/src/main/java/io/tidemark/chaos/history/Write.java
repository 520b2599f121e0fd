package io.tidemark.chaos.history;

/**
 * One committed change to adjacent rows, which all take its {@code version}.
 *
 * @param version counts writes from 1; a row that was never written has version 0
 * @param target what its invalidation names
 * @param acknowledged when the writer heard that the invalidation was accepted
 */
public record Write(
    int version, String target, int firstRow, int rows, long committed, long acknowledged) {
  boolean changes(int row) {
    return row >= firstRow && row < firstRow + rows;
  }
}
