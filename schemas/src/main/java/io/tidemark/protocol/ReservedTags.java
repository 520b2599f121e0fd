package io.tidemark.protocol;

import io.tidemark.Target;
import java.util.List;
import java.util.stream.Stream;

/** The tags that Tidemark itself uses. */
public final class ReservedTags {
  /** Is invalidated along with any other tag, for a value whose tags are not known. */
  public static final String ANY = "tidemark:any-tag";

  /** Starts the tags of canaries, which no value has. */
  public static final String CANARY = "tidemark:canary:";

  /** The {@code source} of a canary's event, which tells it from a user's tag of the same text. */
  public static final String CANARY_SOURCE = "tidemark-canary";

  public static final TargetId ANY_ID = TargetId.of(new Target.Tag(ANY));

  private static final TargetId CANARY_ID = TargetId.of(new Target.Tag(CANARY));

  private ReservedTags() {}

  /** An application's targets, and {@link #ANY} if there is a tag among them. */
  public static List<TargetId> withImplied(List<TargetId> targets) {
    for (TargetId target : targets) {
      if (!target.isKey() && !target.isCache()) {
        return Stream.concat(targets.stream(), Stream.of(ANY_ID)).toList();
      }
    }
    return targets;
  }

  public static boolean looksLikeCanary(TargetId target) {
    return target.startsWith(CANARY_ID);
  }

  /** {@link #withImplied}, for targets among which there may be canaries' tags. */
  public static List<TargetId> forFrame(List<TargetId> targets) {
    boolean implies =
        targets.stream().anyMatch(id -> !id.isKey() && !id.isCache() && !looksLikeCanary(id));
    return implies ? withImplied(targets) : targets;
  }
}
