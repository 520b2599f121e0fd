package io.tidemark.stack;

/** The shapes that a region's Redis can take. */
public enum Topology {
  STANDALONE,
  /** A primary, a replica and three sentinels. */
  SENTINEL,
  /** Three primaries. */
  CLUSTER
}
