package io.tidemark.chaos.reader;

import io.tidemark.Namespace;
import io.tidemark.chaos.history.Journal.Await;
import io.tidemark.chaos.history.Journal.Claim;
import io.tidemark.chaos.workload.Database;
import io.tidemark.client.Health;
import java.util.ArrayList;
import java.util.List;

/** Collects what an instance says that it has applied, for the checker to hold it to. */
final class Promises {
  private final Client client;
  private final Database database;
  private final Namespace namespace;
  private final List<Await> awaits = new ArrayList<>();
  private final List<Claim> claims = new ArrayList<>();
  private int receiptsTaken;
  private int awaitedVersion;
  private long appliedUpTo = Long.MIN_VALUE;

  Promises(Client client, Database database, Namespace namespace) {
    this.client = client;
    this.database = database;
    this.namespace = namespace;
  }

  /** For one thread only. An await that times out has promised nothing. */
  void awaitNewReceipts() {
    while (receiptsTaken < database.receiptCount()) {
      Database.Posted posted = database.receipt(receiptsTaken++, namespace);
      var unused =
          client
              .await(posted.receipt())
              .thenRun(() -> add(new Await(posted.version(), System.nanoTime())));
    }
  }

  private synchronized void add(Await await) {
    awaits.add(await);
    awaitedVersion = Math.max(awaitedVersion, await.version());
  }

  /** The clock is read on both sides of the call, so a pause in it can only weaken the claim. */
  synchronized Status askHealth() {
    long before = System.nanoTime();
    Health health = client.health();
    if (health != null && !health.blind()) {
      long upTo = before - health.staleness().toNanos();
      if (upTo > appliedUpTo) {
        appliedUpTo = upTo;
        claims.add(new Claim(System.nanoTime(), upTo));
      }
    }
    return new Status(health != null && health.blind(), appliedUpTo, awaitedVersion);
  }

  synchronized List<Await> awaits() {
    return List.copyOf(awaits);
  }

  synchronized List<Claim> claims() {
    return List.copyOf(claims);
  }
}
