package io.tidemark.invalidator.status;

import io.tidemark.protocol.InstanceReport;
import io.tidemark.protocol.InstanceReport.Audited;
import io.tidemark.protocol.InstanceReport.HotKey;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The instances that have reported on one log lately. It does no I/O. */
final class Roster {
  /** From best to worst. */
  enum State {
    CURRENT,
    BEHIND,
    /** Killed, or cut off from Redis and so soon blind. */
    SILENT,
    BLIND;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private record Heard(InstanceReport report, long at) {
    State state(long now) {
      if (now - at > SILENT_AFTER.toNanos()) {
        return State.SILENT;
      }
      if (report.blind()) {
        return State.BLIND;
      }
      return report.stalenessMillis() > LogStatus.MAX_AGE.toMillis() ? State.BEHIND : State.CURRENT;
    }
  }

  private static final int MAX_INSTANCES = 10_000;
  private static final int LISTED = 20;
  private static final Duration SILENT_AFTER = InstanceReport.INTERVAL.multipliedBy(4);
  private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(5);

  private final Map<String, Heard> instances = new ConcurrentHashMap<>();

  void hear(InstanceReport report, long now) {
    if (report.leaving()) {
      instances.remove(report.id());
    } else if (instances.size() < MAX_INSTANCES || instances.containsKey(report.id())) {
      instances.put(report.id(), new Heard(report, now));
    }
  }

  LogStatus.Instances instances(long now) {
    instances.values().removeIf(heard -> now - heard.at > FORGOTTEN_AFTER.toNanos());
    List<Heard> all = List.copyOf(instances.values());
    Map<String, Long> counts = new LinkedHashMap<>();
    for (State state : State.values()) {
      counts.put(state.toString(), all.stream().filter(heard -> heard.state(now) == state).count());
    }
    return new LogStatus.Instances(
        counts,
        all.stream()
            .sorted(
                Comparator.<Heard, State>comparing(heard -> heard.state(now))
                    .reversed()
                    .thenComparing(heard -> heard.report.name()))
            .limit(LISTED)
            .map(
                heard ->
                    new LogStatus.Instance(
                        heard.report.name(),
                        heard.state(now).toString(),
                        heard.report.stalenessMillis()))
            .toList());
  }

  /** With each key's rate added up over the instances. */
  List<HotKey> hotKeys(long now) {
    Map<List<String>, HotKey> keys = new HashMap<>();
    reporting(now)
        .flatMap(report -> report.hotKeys().stream())
        .forEach(
            hot ->
                keys.merge(
                    List.of(hot.cache(), hot.key()),
                    hot,
                    (one, other) -> new HotKey(one.cache(), one.key(), one.rate() + other.rate())));
    return top(keys.values(), Comparator.comparingLong(HotKey::rate));
  }

  List<Audited> audits(long now) {
    Map<String, Audited> caches = new TreeMap<>();
    reporting(now)
        .flatMap(report -> report.audits().stream())
        .forEach(audit -> caches.merge(audit.cache(), audit, Roster::sum));
    return top(caches.values(), Comparator.comparingLong(Audited::mismatched));
  }

  private Stream<InstanceReport> reporting(long now) {
    return instances.values().stream()
        .filter(heard -> heard.state(now) != State.SILENT)
        .map(Heard::report);
  }

  private static Audited sum(Audited one, Audited other) {
    return new Audited(
        one.cache(),
        one.consistent() + other.consistent(),
        one.mismatched() + other.mismatched(),
        one.lastMismatch() != null ? one.lastMismatch() : other.lastMismatch());
  }

  private static <T> List<T> top(Collection<T> items, Comparator<T> order) {
    return items.stream().sorted(order.reversed()).limit(InstanceReport.MAX_ITEMS).toList();
  }
}
