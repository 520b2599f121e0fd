package io.tidemark.spring;

import io.tidemark.Target;
import io.tidemark.client.Integration;
import io.tidemark.client.Integration.Moment;
import io.tidemark.client.PendingPut;
import io.tidemark.spring.key.EntryKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The making of a value that is going to be put: when that began, and what it depends on. */
final class Write {
  final ActiveLoad active;

  private final Integration integration;
  private final Moment began;
  private final ValueType type;
  private final boolean declaresTags;

  /** {@code cache} is any of those that the value will be put in. */
  Write(TidemarkCache cache, Moment began, ValueType type, boolean declaresTags) {
    this.integration = cache.entries.services.integration();
    this.began = began;
    this.type = type;
    this.declaresTags = declaresTags;
    this.active =
        new ActiveLoad(
            integration.beginWrite(cache.entries.cache, began),
            integration,
            cache,
            null,
            ActiveLoad.current());
  }

  PendingPut<String, Stored> prepare(
      TidemarkCache cache,
      EntryKey key,
      String text,
      List<Target> aliases,
      @Nullable Object value) {
    // What an untagged writer reads, such as the last value, says nothing of what a loader would.
    boolean tagged = declaresTags || active.isTagged();
    Stored stored =
        new Stored(
            value,
            key.fingerprint(),
            type.id,
            tagged ? Stored.TAGGED : began.stamp(),
            Stored.UNCHECKED);
    return integration.prepare(
        cache.entries.cache,
        text,
        stored,
        value == null,
        aliases,
        tagged ? active.load : integration.withoutParts(active.load));
  }

  void end() {
    integration.endWrite(active.load);
  }
}
