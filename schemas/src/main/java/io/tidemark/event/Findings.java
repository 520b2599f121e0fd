package io.tidemark.event;

import io.tidemark.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has been read from a record so far. It outlives a syntax error further on. */
final class Findings {
  static final int MAX_PROBLEMS = 10;

  /** What decoding puts in place of bytes that are not UTF-8. */
  private static final char UNREADABLE = '\uFFFD';

  private final List<Target> targets = new ArrayList<>();

  /**
   * Digests, widened keys and everything, which older invalidators skip. These go last, because a
   * checkpoint counts an event's targets, and replicas of two versions share it during a deploy.
   */
  private final List<Target> last = new ArrayList<>();

  private final List<String> problems = new ArrayList<>();
  private int problemCount;
  private int badTargets;
  private int widened;

  @Nullable String id;
  @Nullable String source;
  @Nullable String reason;
  @Nullable String ignoredField;

  void tag(String name) {
    Target.Tag tag = new Target.Tag(name);
    (tag.name().equals(name) ? targets : last).add(tag);
  }

  void key(String cache, String text) {
    try {
      Target.Key key = Target.Key.named(cache, text);
      (key.key().equals(text) ? targets : last).add(key);
    } catch (IllegalArgumentException e) {
      badTarget(String.valueOf(e.getMessage()));
      widenTo(cache);
    }
  }

  void cache(String name) {
    try {
      targets.add(new Target.Cache(name));
    } catch (IllegalArgumentException e) {
      badTarget(String.valueOf(e.getMessage()));
    }
  }

  void everything() {
    last.add(new Target.Everything());
  }

  /** For a key of this cache that has been reported as bad. */
  void widenTo(String cache) {
    try {
      last.add(new Target.Cache(cache));
      widened++;
    } catch (IllegalArgumentException e) {
      // No cache has this name, so there is nothing to drop.
    }
  }

  /** A problem that casts no doubt on the rest of the record. */
  void badTarget(String problem) {
    badTargets++;
    problem(problem);
  }

  void problem(String problem) {
    if (++problemCount <= MAX_PROBLEMS) {
      problems.add(problem);
    }
  }

  /** Adds what a second reading found beyond this one, which has reported why it stopped. */
  void addReadable(Findings again) {
    Set<Target> known = new HashSet<>(all());
    for (Target target : again.all()) {
      if (known.add(target) && target.toString().indexOf(UNREADABLE) < 0) {
        last.add(target);
      } else if (target instanceof Target.Key key
          && key.key().indexOf(UNREADABLE) >= 0
          && known.add(new Target.Cache(key.cache()))) {
        widenTo(key.cache());
      }
    }
  }

  /** Rises with every target and every problem. */
  int count() {
    return targets.size() + last.size() + problemCount;
  }

  DecodedEvent toEvent() {
    if (problemCount > MAX_PROBLEMS) {
      problems.add("and " + (problemCount - MAX_PROBLEMS) + " more");
    }
    List<Target> all = all();
    boolean unclear = problemCount > badTargets || all.size() == widened;
    return new DecodedEvent(all, id, source, reason, problems, ignoredField, unclear);
  }

  private List<Target> all() {
    return last.isEmpty() ? targets : Stream.concat(targets.stream(), last.stream()).toList();
  }
}
