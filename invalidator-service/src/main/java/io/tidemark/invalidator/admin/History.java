package io.tidemark.invalidator.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.tidemark.Receipt;
import io.tidemark.Target;
import io.tidemark.invalidator.inspect.Finding;
import io.tidemark.invalidator.ledger.Page;
import io.tidemark.invalidator.ledger.Query;
import io.tidemark.redis.Replies;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** The ledger's part in one explanation. If the ledger fails, the rest is still worth having. */
final class History {
  /** An event's time is on its producer's clock, and a frame's on Redis's. */
  private static final List<Duration> CLOCK_SLACK =
      List.of(Duration.ofMillis(50), Duration.ofMinutes(1));

  private static final int CANDIDATES = 100;
  private static final long COUNTER = (1L << Receipt.COUNTER_BITS) - 1;

  private final Served served;
  private @Nullable String problem;

  History(Served served) {
    this.served = served;
    this.problem = served.ledger() == null ? "this region keeps no ledger" : null;
  }

  static Instant timeOf(Finding.Kill kill) {
    return Instant.ofEpochMilli(MICROSECONDS.toMillis(kill.seq()));
  }

  @Nullable String problem() {
    return problem;
  }

  /** A frame has its events' fingerprints, whose low bits follow from their place in Kafka. */
  Page.@Nullable Entry eventOf(Finding.Kill kill) {
    Set<Long> inFrame =
        kill.events().stream()
            .map(fingerprint -> fingerprint & COUNTER)
            .collect(Collectors.toSet());
    for (Duration slack : CLOCK_SLACK) {
      for (Page.Entry event : search(kill.target(), timeOf(kill).plus(slack), CANDIDATES)) {
        Receipt place =
            Receipt.of(
                served.namespace(),
                event.kafka().partition(),
                event.kafka().offset(),
                0,
                new byte[0]);
        if (inFrame.contains(place.fingerprint() & COUNTER)) {
          return event;
        }
      }
    }
    return null;
  }

  /** Newest first. */
  List<Page.Entry> latest(List<Target> targets) {
    return targets.stream()
        .flatMap(target -> search(target, null, 1).stream())
        .distinct()
        .sorted(Comparator.comparing(Page.Entry::time).reversed())
        .toList();
  }

  private List<Page.Entry> search(Target target, @Nullable Instant before, int limit) {
    try {
      return problem != null
          ? List.of()
          : requireNonNull(served.ledger())
              .search(
                  new Query(
                      served.namespace(), target, null, null, false, null, before, null, limit))
              .events();
    } catch (JdbiException e) {
      problem = Replies.describe(e);
      return List.of();
    }
  }
}
