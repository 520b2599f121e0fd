package io.tidemark.spring;

import io.tidemark.Target;
import io.tidemark.client.Integration.Moment;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * One Spring transaction: when it began, and the evictions that wait for its commit. It is bound to
 * its thread as a resource, under its {@link Transactions}.
 */
final class Transaction implements TransactionSynchronization {
  private static final Logger LOG = LoggerFactory.getLogger(Transaction.class);

  /** Null if that is not known. */
  final @Nullable Moment began;

  /** Set if its manager calls no synchronizations, so that its listener has to end it. */
  @Nullable TransactionExecution endsWith;

  private final Transactions key;
  private final Changes inOutbox = new Changes();
  private final Changes unsent = new Changes();
  private final Changes revoked = new Changes();
  private @Nullable Evictions revoker;
  private volatile @Nullable Evictions evictions;
  private volatile boolean open = true;
  private @Nullable CompletableFuture<?> sending;

  Transaction(Transactions key, @Nullable Moment began) {
    this.key = key;
    this.began = began;
  }

  void bind() {
    resume();
    if (TransactionSynchronizationManager.isSynchronizationActive()) {
      TransactionSynchronizationManager.registerSynchronization(this);
      TransactionSynchronizationManager.registerSynchronization(new Report());
    }
  }

  boolean isOpen() {
    return open;
  }

  /** If so, it has surely written. */
  boolean hasEvicted() {
    return evictions != null && open;
  }

  synchronized boolean evicts(Target target) {
    return unsent.names(target) || inOutbox.names(target);
  }

  synchronized @Nullable Stored pendingPut(Target.Key key) {
    return open ? unsent.pendingValue(key) : null;
  }

  synchronized void obeyAfterCommit(Changes changes, Evictions through) {
    unsent.dropValues();
    inOutbox.addAll(changes.evictionsOnly());
    evictions = through;
  }

  /** Any thread may call it. It has no effect once the transaction has ended. */
  synchronized void sendAfterCommit(Changes changes, Evictions through) {
    if (open) {
      unsent.addAll(changes);
      evictions = through;
    }
  }

  void sendAfterRollback(Changes changes, Evictions through) {
    revoked.addAll(changes);
    revoker = through;
  }

  /** Some of its writes are undone, and we cannot tell which. */
  synchronized void partlyRolledBack() {
    unsent.dropValues();
    unsent.addAll(revoked);
    evictions = evictions != null ? evictions : revoker;
  }

  /** Another manager's transaction has committed inside it, and may be the one that wrote. */
  void partlyCommitted() {
    Evictions through = evictions;
    if (through != null && open) {
      Changes soFar;
      synchronized (this) {
        soFar = unsent.evictionsOnly();
      }
      logFailure(through.send(soFar));
    }
  }

  /** First, so that what else runs after the commit reads the new data. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public void suspend() {
    TransactionSynchronizationManager.unbindResourceIfPossible(key);
  }

  @Override
  public void resume() {
    TransactionSynchronizationManager.bindResource(key, this);
  }

  @Override
  public void afterCommit() {
    sending = sendAll();
  }

  @Override
  public void afterCompletion(int status) {
    suspend();
    if (status == STATUS_UNKNOWN) {
      partlyRolledBack();
    }
    if (status != STATUS_ROLLED_BACK) {
      logFailure(sendAll());
    } else if (revoker != null) {
      logFailure(revoker.send(revoked));
    }
    open = false;
    if (status == STATUS_COMMITTED && endsWith == null) {
      key.committed(began);
    }
  }

  private CompletableFuture<?> sendAll() {
    synchronized (this) {
      if (!open) {
        return Futures.DONE;
      }
      open = false;
    }
    Evictions through = evictions;
    if (through == null) {
      return Futures.DONE;
    }
    through.obey(inOutbox);
    return through.send(unsent);
  }

  private static void logFailure(CompletableFuture<?> sent) {
    try {
      Futures.join(sent);
    } catch (InvalidationFailedException e) {
      LOG.error("A transaction's evictions may not have reached other instances", e);
    }
  }

  /** Last, because an exception keeps later callbacks from running. */
  private final class Report implements TransactionSynchronization {
    @Override
    public void afterCommit() {
      if (sending != null) {
        try {
          Futures.join(sending);
        } catch (InvalidationFailedException e) {
          unsent.onFailure.accept(e);
        }
      }
    }
  }
}
