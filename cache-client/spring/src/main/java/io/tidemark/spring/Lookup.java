package io.tidemark.spring;

import static java.util.Objects.requireNonNull;

import io.tidemark.client.Integration;
import io.tidemark.client.Load;
import io.tidemark.client.ReadOptions;
import io.tidemark.client.TransactionScope;
import io.tidemark.spring.key.EntryKey;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One caller's read of one key: the client's, in the caller's transaction, of a value that suits.
 */
final class Lookup implements Predicate<Stored> {
  private final Entries entries;
  private final Integration integration;
  private final Transactions transactions;
  private final EntryKey key;
  private final String text;
  private final Reader reader;
  private final @Nullable ActiveLoad outer;
  private final Thread caller = Thread.currentThread();

  private boolean loaded;

  Lookup(Entries entries, EntryKey key, String text, Reader reader, @Nullable ActiveLoad outer) {
    this.entries = entries;
    this.integration = entries.services.integration();
    this.transactions = entries.services.transactions();
    this.key = key;
    this.text = text;
    this.reader = reader;
    this.outer = outer;
  }

  /**
   * Whether a cached value will do. A put is always checked for an outer load, which would outlive
   * a later check, and in a transaction whose evictions the log has yet to hear of.
   */
  @Override
  public boolean test(Stored stored) {
    return fits(stored) && (!stored.isUntaggedPut() || trusts(stored));
  }

  private boolean trusts(Stored put) {
    return !reader.isDependent()
        && (put.checkedBy == reader.id
            || (outer == null
                && !transactions.hasEvicted()
                && reader.trusts(put, entries.cache.name(), text, integration)));
  }

  @Nullable Object get(Entries.Source source) {
    try (TransactionScope scope = transactions.openScope()) {
      Stored own = scope == null ? null : putByThisTransaction();
      return answer(
          own != null
              ? own
              : integration.get(
                  entries.cache, text, (k, load) -> load(load, source, scope), options()));
    }
  }

  CompletableFuture<@Nullable Object> getAsync(Entries.AsyncSource source) {
    try (TransactionScope scope = transactions.openScope()) {
      Stored own = scope == null ? null : putByThisTransaction();
      return (own != null
              ? CompletableFuture.completedFuture(own)
              : integration.getAsync(
                  entries.cache,
                  text,
                  (k, load) -> loadAsync(load, source, scope),
                  options(),
                  Threads.mayBlock()))
          .thenApply(this::answer);
    }
  }

  private Stored load(Load load, Entries.Source source, @Nullable TransactionScope scope) {
    Attempt attempt = new Attempt(load);
    Object value;
    try {
      value = attempt.<@Nullable Object>run(() -> source.compute(attempt.active));
    } catch (Throwable failure) {
      return attempt.failed(failure);
    } finally {
      markIfWritten(scope);
    }
    return attempt.returned(value);
  }

  private CompletableFuture<Stored> loadAsync(
      Load load, Entries.AsyncSource source, @Nullable TransactionScope scope) {
    Attempt attempt = new Attempt(load);
    try {
      return attempt
          .run(() -> source.compute(attempt.active))
          .handle(
              (value, failure) ->
                  failure == null
                      ? attempt.returned(value)
                      : attempt.failed(Futures.cause(failure)));
    } catch (Throwable failure) {
      return CompletableFuture.completedFuture(attempt.failed(failure));
    } finally {
      markIfWritten(scope);
    }
  }

  /** After the method, which may itself have written or flushed. */
  private void markIfWritten(@Nullable TransactionScope scope) {
    if (Thread.currentThread().equals(caller)) {
      transactions.markIfWritten(scope);
    }
  }

  private @Nullable Stored putByThisTransaction() {
    Stored put = transactions.pendingPut(entries.cache.name(), text);
    return put != null && fits(put) && !(put.isUntaggedPut() && reader.isDependent()) ? put : null;
  }

  private ReadOptions<Stored> options() {
    return new ReadOptions<>(this, reader.sync);
  }

  private boolean fits(Stored stored) {
    return stored.fingerprint == key.fingerprint() && reader.type.fits(stored);
  }

  private @Nullable Object answer(@Nullable Stored stored) {
    if (!loaded) {
      entries.hits.increment();
    }
    return requireNonNull(stored).value;
  }

  /** One run of the method. */
  private final class Attempt {
    final ActiveLoad active;
    private final Load load;

    /** Taken before the method, which may change the key. */
    private final Entries.Names names = entries.namesOf(key);

    Attempt(Load load) {
      this.load = load;
      this.active = new ActiveLoad(load, integration, entries.owner, text, outer);
      loaded = true;
      entries.misses.increment();
    }

    <T extends @Nullable Object> T run(Supplier<T> method) {
      return ActiveLoad.within(active, () -> Resources.pastOtherCaches(method));
    }

    Stored returned(@Nullable Object value) {
      Stored stored = putThatStays();
      if (stored == null) {
        stored =
            new Stored(value, key.fingerprint(), reader.type.id, Stored.TAGGED, Stored.UNCHECKED);
        // What `unless` refuses may be one user's own, so those who waited do not get it either.
        if (active.isRefused()) {
          integration.skipCaching(load);
        }
      }
      entries.describe(load, key, names, stored);
      return stored;
    }

    /** Throws {@code failure}, unless that is only the method's way to say that it has no value. */
    Stored failed(Throwable failure) {
      boolean answers =
          failure instanceof Exception
              && !(failure instanceof CancellationException)
              && !integration.isSourceFailure(entries.cache, failure);
      Stored put = answers ? putThatStays() : null;
      if (put == null) {
        throw Futures.rethrow(failure);
      }
      entries.describe(load, key, names, put);
      return put;
    }

    /**
     * The put that the method was run to check, if the method has turned out to depend on nothing.
     */
    private @Nullable Stored putThatStays() {
      reader.ran(integration.hasDependencies(load));
      if (reader.isDependent()) {
        entries.hasDependentLoader = true;
      }
      if (!reader.isDependent()
          && integration.rejectedBy(load) instanceof Stored put
          && put.isUntaggedPut()
          && fits(put)) {
        integration.keepRejected(load);
        return put.checkedBy(reader);
      }
      return null;
    }
  }
}
