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

  private static final TargetId ANY_ID = TargetId.of(new Target.Tag(ANY));

  private ReservedTags() {}

  /** The targets, and {@link #ANY} if there is an application's tag among them. */
  public static List<TargetId> withImplied(List<TargetId> targets) {
    for (TargetId target : targets) {
      if (!target.isKey() && !target.isCache() && !target.toString().startsWith("t:" + CANARY)) {
        return Stream.concat(targets.stream(), Stream.of(ANY_ID)).toList();
      }
    }
    return targets;
  }
}
