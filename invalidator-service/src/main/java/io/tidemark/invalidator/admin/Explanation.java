package io.tidemark.invalidator.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonRawValue;
import io.tidemark.Target;
import io.tidemark.event.EventCodec;
import io.tidemark.invalidator.inspect.Finding;
import io.tidemark.invalidator.inspect.Store;
import io.tidemark.invalidator.ledger.Page;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Why a key is as it is in this region: what each Redis holds, and what the ledger has on it.
 *
 * @param latestEvents the newest event for the key, its cache, everything, and each of its first
 *     tags
 * @param ledgerProblem why the ledger could not be asked
 */
record Explanation(
    String cache,
    String key,
    List<InRedis> redis,
    List<Page.Entry> latestEvents,
    @Nullable String ledgerProblem) {
  /** {@code laggingInstances} may still serve a value from L1 that Redis has dropped. */
  record InRedis(
      String name,
      String state,
      String summary,
      @Nullable Entry entry,
      @Nullable KilledBy killedBy,
      long laggingInstances) {}

  /** {@code builtFrom} has the keys and caches that its loader read. */
  record Entry(
      List<String> tags,
      @JsonRawValue String builtFrom,
      long ageMillis,
      long ttlMillis,
      long bytes,
      boolean hasValue) {}

  /** {@code event} is null if the ledger or the log no longer has it. */
  record KilledBy(@JsonRawValue String target, Instant time, Page.@Nullable Entry event) {}

  private static final int MAX_TARGETS_SEARCHED = 11;

  static Explanation of(Served served, Target.Key key) {
    History history = new History(served);
    Set<Target> targets =
        new LinkedHashSet<>(List.of(key, new Target.Cache(key.cache()), new Target.Everything()));
    List<InRedis> found = new ArrayList<>();
    for (Store store : served.stores().values()) {
      Finding finding = Finding.of(store, key);
      Finding.Held held = finding.entry();
      Finding.Kill kill = finding.killedBy();
      if (held != null) {
        targets.addAll(held.targets());
      }
      Map<String, Long> instances = new HashMap<>(store.monitor().status().instances().counts());
      instances.remove("current");
      found.add(
          new InRedis(
              store.name(),
              finding.state().name().toLowerCase(Locale.ROOT),
              finding.summary(),
              held == null ? null : entry(held),
              kill == null
                  ? null
                  : new KilledBy(
                      json(List.of(kill.target())), History.timeOf(kill), history.eventOf(kill)),
              instances.values().stream().mapToLong(Long::longValue).sum()));
    }
    List<Page.Entry> latest = history.latest(targets.stream().limit(MAX_TARGETS_SEARCHED).toList());
    return new Explanation(key.cache(), key.key(), found, latest, history.problem());
  }

  private static Entry entry(Finding.Held held) {
    return new Entry(
        held.targets().stream()
            .filter(Target.Tag.class::isInstance)
            .map(tag -> ((Target.Tag) tag).name())
            .toList(),
        json(held.targets().stream().filter(target -> !(target instanceof Target.Tag)).toList()),
        held.ageMillis(),
        held.ttlMillis(),
        held.bytes(),
        held.hasValue());
  }

  private static String json(List<Target> targets) {
    return new String(EventCodec.encode(targets), UTF_8);
  }
}
