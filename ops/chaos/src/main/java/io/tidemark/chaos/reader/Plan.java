package io.tidemark.chaos.reader;

/**
 * What an instance is to be.
 *
 * @param database the path of the database's file
 * @param replicaLagMillis how far behind the replica is that its loaders read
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
    boolean smallL1,
    boolean awaits) {

  /** The way of caching that is on trial. */
  public enum Subject {
    TIDEMARK,
    RECIPE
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
        false,
        false);
  }
}
