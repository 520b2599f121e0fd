package io.tidemark.chaos.reader;

import io.tidemark.chaos.workload.Rows;

/**
 * What an instance is to be.
 *
 * @param database the path of the database's file
 * @param replicaLagMillis how far behind the replica is that its loaders read
 * @param starter whether it is a Spring application, which reads some rows through annotations
 * @param smallL1 whether L1 is too small for the rows, so that many reads go to L2
 * @param awaits whether it awaits receipts; one that does not shows what polls alone achieve
 */
public record Plan(
    String instance,
    Subject subject,
    String redis,
    String namespace,
    String database,
    long seed,
    long maxStalenessMillis,
    long ttlMillis,
    long replicaLagMillis,
    boolean starter,
    boolean smallL1,
    boolean awaits) {

  /** The way of caching that is on trial. */
  public enum Subject {
    TIDEMARK,
    RECIPE
  }

  /** The dormant rows always fit, or L1 could not keep one whose event was lost. */
  int localMaxEntries(String cache) {
    if (!smallL1 || cache.startsWith(Rows.cacheOf(Rows.DORMANT.first()))) {
      return 10_000;
    }
    return cache.endsWith(Rows.ANNOTATED) ? 64 : 192;
  }

  Plan newcomer(int number) {
    return new Plan(
        instance + "-new-" + number,
        subject,
        redis,
        namespace,
        database,
        seed + number,
        maxStalenessMillis,
        ttlMillis,
        replicaLagMillis,
        starter,
        false,
        false);
  }
}
