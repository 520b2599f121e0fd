package io.tidemark.event;

import io.tidemark.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What to send in place of a record that is too large for its topic. */
public final class Oversized {
  private static final int LABEL_CHARS = 256;

  private Oversized() {}

  /**
   * Records that together invalidate all that {@code value} does. Kafka does not say what the limit
   * is, so these may be refused in their turn, and are then passed here again.
   *
   * <p>Several targets are halved. A single target loses its labels, and then widens: a key to its
   * cache, and anything else to everything.
   *
   * @return none if the record has no target, or is the smallest event that there is
   */
  public static List<byte[]> split(byte[] value) {
    DecodedEvent event = EventCodec.decode(value);
    List<Target> targets = event.targets().stream().distinct().toList();
    if (targets.isEmpty()) {
      return List.of();
    }
    if (targets.size() > 1) {
      int half = targets.size() / 2;
      return List.of(
          labelled(targets.subList(0, half), event),
          labelled(targets.subList(half, targets.size()), event));
    }
    for (byte[] shorter : List.of(labelled(targets, event), EventCodec.encode(targets))) {
      if (shorter.length < value.length) {
        return List.of(shorter);
      }
    }
    if (targets.get(0) instanceof Target.Everything) {
      return List.of();
    }
    Target wider =
        targets.get(0) instanceof Target.Key key
            ? new Target.Cache(key.cache())
            : new Target.Everything();
    return List.of(
        EventCodec.encode(
            List.of(wider), null, null, "widened: one target was too large for the topic"));
  }

  private static byte[] labelled(List<Target> targets, DecodedEvent event) {
    return EventCodec.encode(targets, cut(event.id()), cut(event.source()), cut(event.reason()));
  }

  private static @Nullable String cut(@Nullable String label) {
    return label == null ? null : label.substring(0, Math.min(label.length(), LABEL_CHARS));
  }
}
