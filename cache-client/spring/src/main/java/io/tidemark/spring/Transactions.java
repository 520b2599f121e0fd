package io.tidemark.spring;

import io.tidemark.Target;
import io.tidemark.client.Integration;
import io.tidemark.client.Integration.Moment;
import io.tidemark.client.TransactionScope;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Follows the transactions of the application's managers, and tells reads how old their data is and
 * whether others may see it.
 */
@SuppressWarnings("ThreadLocalUsage") // One for each application, and cleared after use.
final class Transactions implements TransactionExecutionListener {
  private final Integration integration;

  /** Between the two halves of a transaction's begin. */
  private final ThreadLocal<@Nullable Moment> beginning = new ThreadLocal<>();

  private final ThreadLocal<@Nullable Request> request = new ThreadLocal<>();

  /** When the transaction began whose last callbacks this thread is running, after its commit. */
  private final ThreadLocal<@Nullable Moment> committed = new ThreadLocal<>();

  private final AtomicLong requests = new AtomicLong();

  private record Request(long number, Moment began) {}

  Transactions(Integration integration) {
    this.integration = integration;
  }

  void follow(ConfigurableTransactionManager manager) {
    List<TransactionExecutionListener> all =
        new ArrayList<>(manager.getTransactionExecutionListeners());
    all.add(this);
    manager.setTransactionExecutionListeners(all);
  }

  /** Notes the start of a web request. Returns what to run at its end. */
  Runnable beginRequest() {
    request.set(new Request(requests.incrementAndGet(), integration.now()));
    return request::remove;
  }

  /** A number for this web request or, outside one, for this thread. It is never 0. */
  long caller() {
    Request current = request.get();
    return current != null ? -current.number : Thread.currentThread().getId();
  }

  @Nullable Transaction current() {
    Transaction known = bound();
    if (known == null
        && TransactionSynchronizationManager.isActualTransactionActive()
        && TransactionSynchronizationManager.isSynchronizationActive()) {
      known = new Transaction(this, null); // Its manager is not a bean.
      known.bind();
    }
    return known;
  }

  boolean hasEvicted() {
    Transaction transaction = bound();
    return transaction != null && transaction.hasEvicted();
  }

  /** What this thread's transaction has put, which nobody else sees before the commit. */
  @Nullable Stored pendingPut(String cache, String key) {
    Transaction transaction = bound();
    Stored put =
        transaction == null || !transaction.hasEvicted()
            ? null
            : transaction.pendingPut(new Target.Key(cache, key));
    ActiveLoad load = ActiveLoad.current();
    if (put != null && load != null) {
      load.expire(); // The client has not seen this read, so the load inherits nothing from it.
    }
    return put;
  }

  /** How old the data may be that this thread reads from the source now. Null if not known. */
  @Nullable Moment dataAge() {
    Transaction transaction = bound();
    if (transaction != null) {
      return transaction.began;
    }
    return TransactionSynchronizationManager.isActualTransactionActive()
        ? committed.get()
        : ageOutsideTransaction();
  }

  void committed(@Nullable Moment began) {
    committed.set(began);
  }

  /** Null where the source is read as it is now, and needs no scope. */
  @Nullable TransactionScope openScope() {
    // A transaction that we follow is a resource, and so is any that holds data.
    if (TransactionSynchronizationManager.getResourceMap().isEmpty()
        ? !TransactionSynchronizationManager.isActualTransactionActive()
        : !isInTransaction() && !Resources.hasPersistenceContext()) {
      return null;
    }
    Moment began = dataAge();
    TransactionScope scope =
        integration.openTransactionScope(began != null ? began : integration.now());
    if (TransactionSynchronizationManager.isActualTransactionActive()) {
      integration.markConnected();
    }
    Transaction transaction = bound();
    if (transaction != null && transaction.hasEvicted()) {
      integration.markChanged(transaction::evicts);
    }
    return scope;
  }

  /**
   * Keeps what has just been loaded in the scope from everyone else, unless it is surely committed.
   */
  void markIfWritten(@Nullable TransactionScope scope) {
    if (scope != null
        && (hasEvicted() || dataAge() == null || Resources.mayHoldWrites(isInTransaction()))) {
      scope.markWritten();
    }
  }

  @Override
  public void beforeBegin(TransactionExecution execution) {
    beginning.set(ageOutsideTransaction());
  }

  @Override
  public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
    Moment began = beginning.get();
    beginning.remove();
    if (failure == null && bound() == null) {
      Transaction transaction = new Transaction(this, began);
      transaction.bind();
      if (!TransactionSynchronizationManager.isSynchronizationActive()) {
        transaction.endsWith = execution;
      }
    }
  }

  /** A cached method that rolls back its own transaction may still return what it wrote. */
  @Override
  public void beforeRollback(TransactionExecution execution) {
    ActiveLoad load = ActiveLoad.current();
    if (load != null && Resources.mayHoldWrites(true)) {
      load.expire();
    }
  }

  @Override
  public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
    committed.remove();
    Transaction transaction = bound();
    if (transaction != null && execution.equals(transaction.endsWith)) {
      transaction.afterCompletion(
          failure == null ? Transaction.STATUS_COMMITTED : Transaction.STATUS_UNKNOWN);
    } else if (transaction != null && execution.isNewTransaction()) {
      transaction.partlyCommitted();
    }
  }

  @Override
  public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
    Transaction transaction = bound();
    if (transaction != null && execution.equals(transaction.endsWith)) {
      transaction.afterCompletion(
          failure == null ? Transaction.STATUS_ROLLED_BACK : Transaction.STATUS_UNKNOWN);
    } else if (transaction != null) {
      transaction.partlyRolledBack();
    }
  }

  /** A persistence context that outlives transactions answers with what it read earlier. */
  private @Nullable Moment ageOutsideTransaction() {
    if (!Resources.hasPersistenceContext()) {
      return integration.now();
    }
    Request current = request.get();
    return current == null ? null : current.began;
  }

  boolean isInTransaction() {
    return bound() != null || TransactionSynchronizationManager.isActualTransactionActive();
  }

  private @Nullable Transaction bound() {
    return (Transaction) TransactionSynchronizationManager.getResource(this);
  }
}
