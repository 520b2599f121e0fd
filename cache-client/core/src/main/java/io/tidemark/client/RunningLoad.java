package io.tidemark.client;

import io.tidemark.Target;
import io.tidemark.Text;
import io.tidemark.protocol.TargetId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of a loader, or one key's part in it: collects what the loader names and reads. */
final class RunningLoad<K> implements BulkLoad<K> {
  /**
   * What all parts of a call share.
   *
   * @param caller what the thread that asked for the load was in the middle of
   * @param node its place in the graph of who waits for whom
   * @param replacing the expiry of the value that it refreshes, if it does
   */
  record Call<K>(
      CacheState<K, ?> cache,
      Set<K> keys,
      Snapshot snapshot,
      Context caller,
      WaitGraph.Node node,
      @Nullable Long replacing) {}

  private final Call<K> call;
  private final RunningLoad<K> whole;
  private final Lineage lineage;
  private final Map<K, RunningLoad<K>> parts = new HashMap<>();
  private boolean ended;
  private boolean dirty;
  private volatile boolean cached = true;

  RunningLoad(Call<K> call) {
    this(call, null);
  }

  private RunningLoad(Call<K> call, @Nullable RunningLoad<K> whole) {
    this.call = call;
    this.whole = whole == null ? this : whole;
    this.lineage = new Lineage(call.snapshot);
  }

  /** A load outside any flight. What it reads comes from the source, and is not cached. */
  static <K> RunningLoad<K> uncached(CacheState<K, ?> cache, Set<K> keys, Snapshot before) {
    Context.Transaction transaction = new Context.Transaction(before, null);
    transaction.markWritten();
    Context caller = new Context(null, transaction);
    return new RunningLoad<>(new Call<>(cache, keys, before, caller, new WaitGraph.Node(), null));
  }

  Call<K> call() {
    return call;
  }

  /** The context of the reads that the loader makes. */
  Context context() {
    return new Context(this, call.caller.transaction());
  }

  /** A load that is under way further up, for the same keys, can never finish. */
  void refuseCycle() {
    for (RunningLoad<?> outer = call.caller.load();
        outer != null;
        outer = outer.call.caller.load()) {
      String name = call.cache.settings.name();
      if (outer.call.cache.settings.name().equals(name)
          && outer.call.keys.equals(call.keys)
          && !outer.hasEnded()) {
        throw new IllegalStateException(
            "cyclic load: the loader of %s in cache %s needs its own result"
                .formatted(Text.quote(call.keys.toString()), Text.quote(name)));
      }
    }
  }

  private boolean hasEnded() {
    synchronized (whole) {
      return whole.ended;
    }
  }

  @Override
  public void tag(Collection<String> tags) {
    List<TargetId> targets =
        Lists.map(new ArrayList<>(tags), tag -> TargetId.of(new Target.Tag(tag)));
    change(() -> lineage.add(targets));
  }

  @Override
  public void ttl(Duration ttl) {
    Durations.atLeast(Duration.ZERO, "ttl", ttl);
    change(() -> lineage.setTtl(ttl));
  }

  @Override
  public void fromPrimary() {
    change(lineage::setFromPrimary);
  }

  @Override
  public <T extends @Nullable Object> T nest(Supplier<T> reads) {
    return call.cache.instance.within(context(), reads);
  }

  @Override
  public Load of(K key) {
    if (!call.keys.contains(key)) {
      throw new IllegalArgumentException(
          "this load does not include the key " + Text.quote(String.valueOf(key)));
    }
    synchronized (whole) {
      return whole.parts.computeIfAbsent(key, unused -> new RunningLoad<>(call, whole));
    }
  }

  void skipCaching() {
    cached = false;
  }

  boolean isCached() {
    return cached;
  }

  /** A copy, which later tags and reads do not change. */
  Lineage lineageSoFar() {
    Lineage copy = new Lineage(call.snapshot);
    synchronized (whole) {
      copy.inherit(lineage);
    }
    return copy;
  }

  private void change(Runnable change) {
    synchronized (whole) {
      if (whole.ended) {
        throw new IllegalStateException(
            "the load has ended, and its value can no longer be tagged");
      }
      change.run();
    }
  }

  /** The loader has read a cached value, which was {@code uncommitted} or not. */
  void inherit(Copy<?> part, boolean uncommitted) {
    synchronized (whole) {
      if (!whole.ended) {
        lineage.inherit(part);
        whole.dirty |= uncommitted;
      }
    }
  }

  /** Returns whether the loader may have seen uncommitted data. */
  synchronized boolean end() {
    ended = true;
    return dirty || call.caller.isDirty();
  }

  /** After {@link #end}. */
  synchronized Lineage lineageOf(K key) {
    RunningLoad<K> part = parts.get(key);
    if (part == null) {
      return lineage;
    }
    part.lineage.inherit(lineage);
    return part.lineage;
  }
}
