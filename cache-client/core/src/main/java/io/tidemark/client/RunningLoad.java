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
import java.util.function.Consumer;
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

  /** What was cached for its one key, if that is valid and the reader did not accept it. */
  volatile @Nullable Copy<?> rejected;

  private final Call<K> call;
  private final RunningLoad<K> whole;
  private final Lineage lineage;
  private final boolean inherited;
  private final Map<K, RunningLoad<K>> parts = new HashMap<>();
  private @Nullable RunningLoad<K> heir;
  private volatile boolean ended;
  private boolean dirty;

  RunningLoad(Call<K> call) {
    this(call, null, new Lineage(call.snapshot), false);
  }

  private RunningLoad(
      Call<K> call, @Nullable RunningLoad<K> whole, Lineage lineage, boolean inherited) {
    this.call = call;
    this.whole = whole == null ? this : whole;
    this.lineage = lineage;
    this.inherited = inherited;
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
    return new Context(this, inherited ? null : call.caller.transaction());
  }

  /**
   * This load, for a thread or task that its loader has started. That may outlive the load, or do
   * other work too. So it can only make the value end sooner, and does nothing once the load has
   * ended.
   */
  RunningLoad<K> heir() {
    synchronized (whole) {
      if (heir == null) {
        heir = inherited ? this : new RunningLoad<>(call, whole, lineage, true);
      }
      return heir;
    }
  }

  RunningLoad<K> withLineage(Lineage other) {
    return new RunningLoad<>(call, whole, other, inherited);
  }

  boolean isInherited() {
    return inherited;
  }

  /** A load that is under way further up, for the same keys, can never finish. */
  void refuseCycle() {
    String name = call.cache.settings.name();
    // A thread that a loader has started need not be holding it up.
    int allowed = call.caller.isInherited() ? 1 : 0;
    for (RunningLoad<?> outer = call.caller.load();
        outer != null;
        outer = outer.call.caller.load()) {
      if (outer.call.cache.settings.name().equals(name)
          && outer.call.keys.equals(call.keys)
          && !outer.hasEnded()
          && allowed-- == 0) {
        throw new IllegalStateException(
            "cyclic load: a loader of cache %s needs its own result".formatted(Text.quote(name)));
      }
    }
  }

  boolean hasEnded() {
    return whole.ended;
  }

  @Override
  public void tag(Collection<String> tags) {
    dependOn(Lists.map(new ArrayList<>(tags), tag -> TargetId.of(new Target.Tag(tag))));
  }

  void dependOn(List<TargetId> targets) {
    change(ours -> ours.add(targets));
    passOn(outer -> outer.dependOn(targets));
  }

  @Override
  public void ttl(Duration ttl) {
    Durations.atLeast(Duration.ZERO, "ttl", ttl);
    long expiry = call.cache.instance.now() + ttl.toNanos();
    change(inherited ? ours -> ours.expireBy(expiry) : ours -> ours.setTtl(ttl));
    passOn(outer -> outer.ttl(ttl));
  }

  @Override
  public void fromPrimary() {
    if (!inherited) {
      change(Lineage::setFromPrimary);
    }
  }

  @Override
  public <T extends @Nullable Object> T nest(Supplier<T> reads) {
    return call.cache.instance.within(context(), reads);
  }

  @Override
  public Load of(K key) {
    if (!call.keys.contains(key)) {
      throw new IllegalArgumentException("this load does not include that key");
    }
    synchronized (whole) {
      return whole.parts.computeIfAbsent(
          key, unused -> new RunningLoad<>(call, whole, new Lineage(call.snapshot), false));
    }
  }

  /** A copy, which later tags and reads do not change. */
  Lineage lineageSoFar() {
    Lineage copy = new Lineage(call.snapshot);
    synchronized (whole) {
      copy.inherit(lineage);
    }
    return copy;
  }

  void change(Consumer<Lineage> change) {
    synchronized (whole) {
      if (!whole.ended) {
        change.accept(lineage);
      } else if (!inherited) {
        throw new IllegalStateException(
            "the load has ended, and its value can no longer be tagged");
      }
    }
  }

  /** A write loads no key. What it reads inside a load, that load has read too. */
  private void passOn(Consumer<RunningLoad<?>> change) {
    RunningLoad<?> outer = call.caller.load();
    if (outer != null && call.keys.isEmpty()) {
      change.accept(outer.heir());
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
    passOn(outer -> outer.inherit(part, uncommitted));
  }

  /** Its value is for its own caller alone, like one made of uncommitted data. */
  void keepPrivate() {
    synchronized (whole) {
      whole.dirty = true;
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
