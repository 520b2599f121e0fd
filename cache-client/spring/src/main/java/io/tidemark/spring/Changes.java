package io.tidemark.spring;

import io.tidemark.Invalidation;
import io.tidemark.Target;
import io.tidemark.client.PendingPut;
import io.tidemark.spring.key.EntryKey;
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
  private static final int MAX_PUTS = 10_000;

  /** Escaping can make a target six times as long, and the event must still fit. */
  private static final int EVENT_CHARS = Invalidation.MAX_TARGETS_BYTES / 6;

  /**
   * @param aliases they reach the entries of equal keys, and so this one too
   * @param managed whether it may be an entity, whose later changes reach the database
   */
  private record Put(PendingPut<String, Stored> pending, List<Target> aliases, boolean managed) {}

  /** Who is told if they cannot be published after a commit. By default, whoever commits. */
  Consumer<RuntimeException> onFailure =
      failure -> {
        throw failure;
      };

  private final Set<Target> targets = new LinkedHashSet<>();
  private final Map<Target.Key, Put> puts = new HashMap<>();

  /** Spares each eviction a search of the puts. */
  private boolean aliased;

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
    if (aliased || target instanceof Target.Cache) {
      puts.entrySet().removeIf(put -> reaches(target, put.getKey(), put.getValue()));
    }
  }

  private static boolean reaches(Target target, Target.Key key, Put put) {
    return put.aliases.contains(target)
        || (target instanceof Target.Cache cache && cache.name().equals(key.cache()));
  }

  boolean names(Target target) {
    return targets.contains(target);
  }

  void evict(TidemarkCache cache, EntryKey key) {
    cache.entries.evictedBy(key).all().forEach(this::add);
  }

  /** Without a {@code write}, the value's age is not known, and the key is only evicted. */
  void put(TidemarkCache cache, EntryKey key, @Nullable Object value, @Nullable Write write) {
    Entries.Names names = cache.entries.evictedBy(key);
    names.all().forEach(this::add);
    cache.puts.increment();
    Target.Key entry = names.entry();
    if (write != null && entry != null) {
      keep(
          entry,
          new Put(
              write.prepare(cache, key, entry.key(), names.aliases(), value),
              names.aliases(),
              Resources.hasPersistenceContext()));
    }
  }

  private void keep(Target.Key key, Put put) {
    if (puts.size() < MAX_PUTS) {
      puts.put(key, put);
      aliased |= !put.aliases.isEmpty();
    }
  }

  /** The value that the key is going to be given, if any. */
  @Nullable Stored pendingValue(Target.Key key) {
    Put put = puts.get(key);
    return put == null || put.pending.dependsOn(targets::contains) ? null : put.pending.value();
  }

  void addAll(Changes later) {
    later.targets.forEach(this::add);
    if (!later.isEmpty()) {
      onFailure = later.onFailure;
    }
    later.puts.forEach(this::keep);
  }

  Changes evictionsOnly() {
    Changes copy = new Changes();
    copy.targets.addAll(targets);
    return copy;
  }

  void dropValues() {
    puts.clear();
  }

  List<PendingPut<String, Stored>> putsOf(Invalidation event) {
    return event.targets().stream()
        .filter(puts::containsKey)
        .map(puts::get)
        .filter(put -> !put.managed || put.pending.isCurrent())
        .map(Put::pending)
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
