package io.tidemark.publisher;

import io.tidemark.Receipt;
import io.tidemark.event.Progress;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What {@link InvalidationPublisher#deliver} waits for: by default, in every region. */
public final class Until {
  private final boolean purged;
  private final Duration timeout;
  private final Set<String> regions;

  private Until(boolean purged, Duration timeout, Set<String> regions) {
    if (timeout.isNegative() || timeout.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException("timeout must be from 0 to 1 day, but is " + timeout);
    }
    this.purged = purged;
    this.timeout = timeout;
    this.regions = regions;
  }

  /** Until the event is in a region's log, from where its instances hear of it. */
  public static Until applied(Duration timeout) {
    return new Until(false, timeout, Set.of());
  }

  /** Until the entries that it names have left a region's Redis as well. */
  public static Until purged(Duration timeout) {
    return new Until(true, timeout, Set.of());
  }

  /** In these regions only, by the names that their invalidators have. */
  public Until in(String... regions) {
    return in(List.of(regions));
  }

  /** In these regions only, by the names that their invalidators have. */
  public Until in(Collection<String> regions) {
    if (regions.isEmpty() || regions.stream().anyMatch(String::isBlank)) {
      throw new IllegalArgumentException("name at least one region, and none that is blank");
    }
    return new Until(
        purged,
        timeout,
        regions.stream().map(String::strip).collect(Collectors.toUnmodifiableSet()));
  }

  Duration timeout() {
    return timeout;
  }

  Set<String> regionsAmong(Set<String> known) {
    return regions.isEmpty() ? known : regions;
  }

  boolean isMet(Progress progress, Receipt receipt) {
    return purged
        ? progress.hasPurged(receipt.partition(), receipt.offset())
        : progress.hasApplied(receipt.partition(), receipt.offset());
  }
}
