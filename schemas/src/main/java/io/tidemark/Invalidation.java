package io.tidemark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One event: the tags, keys and whole caches to drop. It is immutable, and always fits in a Kafka
 * record of the default size.
 *
 * <pre>{@code
 * Invalidation.builder().tags("category:7").key("products", 42L).reason("price change").build();
 * }</pre>
 */
public final class Invalidation {
  public static final int MAX_TARGETS = 50_000;

  /**
   * The most that an event's targets may take as JSON. The rest of Kafka's 1 MiB is room for the
   * longest id, source and reason, so adding those to a valid event never makes it too large.
   */
  public static final int MAX_TARGETS_BYTES = 1_000_000;

  public static final int MAX_ID_BYTES = 256;
  public static final int MAX_SOURCE_BYTES = 256;
  public static final int MAX_REASON_BYTES = 4096;

  private final List<Target> targets;
  private final @Nullable String id;
  private final @Nullable String source;
  private final @Nullable String reason;
  private final @Nullable String mistake;

  private Invalidation(
      List<Target> targets,
      @Nullable String id,
      @Nullable String source,
      @Nullable String reason,
      @Nullable String mistake) {
    this.targets = targets;
    this.mistake = mistake;
    this.id = checkLength("id", id, MAX_ID_BYTES);
    this.source = checkLength("source", source, MAX_SOURCE_BYTES);
    this.reason = checkLength("reason", reason, MAX_REASON_BYTES);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** At least one target, each once, in the order in which they were first given. */
  public List<Target> targets() {
    return targets;
  }

  /** Names this event in logs. Events with the same id are all applied. */
  public @Nullable String id() {
    return id;
  }

  /** The service that published this event. */
  public @Nullable String source() {
    return source;
  }

  public @Nullable String reason() {
    return reason;
  }

  /**
   * What was wrong with a target that the builder had to leave out or widen. Whoever publishes this
   * event reports that afterwards, so that the good targets are applied all the same.
   */
  public Optional<String> mistake() {
    return Optional.ofNullable(mistake);
  }

  /** A copy with another id. */
  public Invalidation withId(@Nullable String id) {
    return new Invalidation(targets, id, source, reason, mistake);
  }

  /** A copy with another source. */
  public Invalidation withSource(@Nullable String source) {
    return new Invalidation(targets, id, source, reason, mistake);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Invalidation that
        && targets.equals(that.targets)
        && Objects.equals(id, that.id)
        && Objects.equals(source, that.source)
        && Objects.equals(reason, that.reason);
  }

  @Override
  public int hashCode() {
    return Objects.hash(targets, id, source, reason);
  }

  /** One short line that is safe to log. */
  @Override
  public String toString() {
    return "Invalidation of "
        + Text.quote(targets.get(0).toString())
        + (targets.size() == 1 ? "" : " and " + (targets.size() - 1) + " more")
        + (id == null ? "" : ", id " + Text.quote(id));
  }

  private static @Nullable String checkLength(String what, @Nullable String text, int maxBytes) {
    if (text != null && text.length() > maxBytes / 3 && text.getBytes(UTF_8).length > maxBytes) {
      throw new IllegalArgumentException(
          "%s %s is %s bytes in UTF-8; the limit is %s"
              .formatted(what, Text.quote(text), text.getBytes(UTF_8).length, maxBytes));
    }
    return text;
  }

  /**
   * Collects targets. Each call adds to those before it. Not thread-safe.
   *
   * <p>A bad target never cancels the others. A key that has no text widens to its cache. A null,
   * or a name that no cache can have, is left out. Either becomes the event's {@link
   * Invalidation#mistake}, unless no target was good, and then {@link #build} throws it.
   */
  public static final class Builder {
    private static final int NAME_PUNCTUATION = "'',".length();
    private static final int KEY_PUNCTUATION = "{'cache':'','key':''},".length();

    private final Set<Target> targets = new LinkedHashSet<>();
    private @Nullable String id;
    private @Nullable String source;
    private @Nullable String reason;
    private @Nullable RuntimeException firstMistake;
    private boolean anyGood;

    private Builder() {}

    public Builder tags(String... tags) {
      return tags(Arrays.asList(requireNonNull(tags, "tags is null")));
    }

    public Builder tags(Collection<String> tags) {
      requireNonNull(tags, "tags is null").forEach(tag -> add(() -> new Target.Tag(tag)));
      return this;
    }

    /** One entry, whose key is a string, an integer, a UUID or an enum. */
    public Builder key(String cache, Object key) {
      return key(cache, key, given -> KeyCodec.<Object>standard(given.getClass()).toText(given));
    }

    /** One entry, whose key {@code codec} writes as the cache's readers do. */
    public <K> Builder key(String cache, K key, KeyCodec<? super K> codec) {
      boolean good =
          add(() -> Target.Key.named(cache, codec.toText(requireNonNull(key, "key is null"))));
      if (!good && key != null) {
        attempt(() -> new Target.Cache(cache));
      }
      return this;
    }

    /** Every entry of a cache. */
    public Builder cache(String cache) {
      add(() -> new Target.Cache(cache));
      return this;
    }

    /** Every entry of every cache in the namespace, so that all of them are loaded again. */
    public Builder everything() {
      return target(new Target.Everything());
    }

    public Builder target(Target target) {
      add(() -> requireNonNull(target, "target is null"));
      return this;
    }

    private boolean add(Supplier<Target> target) {
      boolean good = attempt(target);
      anyGood |= good;
      return good;
    }

    private boolean attempt(Supplier<Target> target) {
      try {
        targets.add(target.get());
        return true;
      } catch (RuntimeException e) {
        firstMistake = firstMistake == null ? e : firstMistake;
        return false;
      }
    }

    public Builder id(@Nullable String id) {
      this.id = id;
      return this;
    }

    public Builder source(@Nullable String source) {
      this.source = source;
      return this;
    }

    public Builder reason(@Nullable String reason) {
      this.reason = reason;
      return this;
    }

    /**
     * Returns the event.
     *
     * @throws IllegalArgumentException if it has no good target, or is over a limit
     */
    public Invalidation build() {
      if (!anyGood) {
        throw firstMistake != null
            ? firstMistake
            : new IllegalArgumentException("an invalidation needs at least one tag, key or cache");
      }
      if (targets.size() > MAX_TARGETS) {
        throw new IllegalArgumentException(
            "the invalidation has %s targets; the limit is %s, so split it into several"
                .formatted(targets.size(), MAX_TARGETS));
      }
      long bytes = 0;
      for (Target target : targets) {
        bytes += jsonBytes(target);
      }
      if (bytes > MAX_TARGETS_BYTES) {
        throw new IllegalArgumentException(
            "the invalidation's targets are %s bytes as JSON; the limit is %s, so split it into several"
                .formatted(bytes, MAX_TARGETS_BYTES));
      }
      String mistake =
          firstMistake == null
              ? null
              : "a bad target was left out or widened to its cache, and the others stand: "
                  + Objects.toString(firstMistake.getMessage(), firstMistake.toString());
      return new Invalidation(List.copyOf(targets), id, source, reason, mistake);
    }

    private static int jsonBytes(Target target) {
      if (target instanceof Target.Key key) {
        return escapedBytes(key.cache()) + escapedBytes(key.key()) + KEY_PUNCTUATION;
      }
      if (target instanceof Target.Cache cache) {
        return escapedBytes(cache.name()) + NAME_PUNCTUATION;
      }
      return target instanceof Target.Tag tag ? escapedBytes(tag.name()) + NAME_PUNCTUATION : 0;
    }

    private static int escapedBytes(String text) {
      return JsonStringEncoder.getInstance().quoteAsUTF8(text).length;
    }
  }
}
