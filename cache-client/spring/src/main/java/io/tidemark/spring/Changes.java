package io.tidemark.spring;

import io.tidemark.Invalidation;
import io.tidemark.Target;
import io.tidemark.client.Load;
import io.tidemark.client.PendingPut;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Evictions and puts that are published together. For each key, the last one counts. */
final class Changes {
  private static final int MAX_TARGETS = 1_000_000;

  /** Further puts only evict. */
  private static final int MAX_PUTS = 1000;

  /** Escaping can make a target six times as long, and the event must still fit. */
  private static final int EVENT_CHARS = Invalidation.MAX_TARGETS_BYTES / 6;

  record Put(
      TidemarkCache cache,
      String key,
      Stored stored,
      @Nullable Object original,
      PendingPut<String, Stored> pending) {
    /** A commit can change an entity: its version, for one. */
    boolean isCurrent() {
      return stored.frozen == null || original == null || stored.frozen.matches(original);
    }
  }

  /** Who is told if they cannot be published after a commit. By default, whoever commits. */
  Consumer<RuntimeException> onFailure =
      failure -> {
        throw failure;
      };

  private final Set<Target> targets = new LinkedHashSet<>();
  private final Map<Target, Put> puts = new HashMap<>();

  boolean isEmpty() {
    return targets.isEmpty();
  }

  void add(Target target) {
    if (targets.size() >= MAX_TARGETS && !targets.contains(target)) {
      throw new IllegalStateException(
          "more than %d evictions in one transaction; use a tag or allEntries"
              .formatted(MAX_TARGETS));
    }
    targets.add(target);
    puts.remove(target);
  }

  /** Without a {@code write}, the value's age is not known, and the key is only evicted. */
  void put(TidemarkCache cache, String key, Stored made, @Nullable Load write) {
    Target target = new Target.Key(cache.getName(), key);
    add(target);
    cache.puts.increment();
    Stored stored = cache.codec.detach(made);
    if (write != null && stored != null) {
      puts.put(
          target,
          new Put(cache, key, stored, made.value, cache.entries.prepare(key, stored, write)));
    }
  }

  void addAll(Changes later) {
    later.targets.forEach(this::add);
    onFailure = later.onFailure;
    if (puts.size() < MAX_PUTS) {
      puts.putAll(later.puts);
    }
  }

  Changes evictionsOnly() {
    Changes copy = new Changes();
    copy.targets.addAll(targets);
    return copy;
  }

  void dropValues() {
    puts.clear();
  }

  List<Put> putsOf(Invalidation event) {
    return event.targets().stream()
        .filter(puts::containsKey)
        .map(puts::get)
        .filter(Put::isCurrent)
        .toList();
  }

  List<Invalidation> events() {
    List<Invalidation> events = new ArrayList<>();
    Invalidation.Builder event = Invalidation.builder();
    int chars = 0;
    for (Target target : targets) {
      int length = target.toString().length();
      if (chars + length > EVENT_CHARS) {
        events.add(event.build());
        event = Invalidation.builder();
        chars = 0;
      }
      event.target(target);
      chars += length;
    }
    if (chars > 0) {
      events.add(event.build());
    }
    return events;
  }
}
