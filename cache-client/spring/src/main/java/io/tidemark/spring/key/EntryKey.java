package io.tidemark.spring.key;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The names of a key's entry. The text and the fingerprint together tell unequal keys apart, and
 * the group is what equal keys have in common. An entry depends on its group, and an eviction names
 * both the text and the group.
 */
public final class EntryKey {
  private static final String REMEDY =
      "choose the parts that identify the key with key = \"...\", or use a record of them";

  /** Null if the text is also the group, as it is for strings and numbers. */
  private final @Nullable Object key;

  private final @Nullable String text;
  private final long fingerprint;

  /** Why there is no text. */
  private final @Nullable String refusal;

  private EntryKey(
      @Nullable Object key, @Nullable String text, long fingerprint, @Nullable String refusal) {
    this.key = key;
    this.text = text;
    this.fingerprint = fingerprint;
    this.refusal = refusal;
  }

  /** Describes any key, whatever its own methods throw. */
  public static EntryKey of(Object key) {
    String simple = KeyText.ofSimple(requireNonNull(key, "a cache key cannot be null"));
    return simple != null ? new EntryKey(null, simple, 0, null) : describe(key);
  }

  private static EntryKey describe(Object key) {
    try {
      Walk walk = new Walk();
      TextWriter writer = new TextWriter(walk);
      String text = writer.textOf(key);
      if (walk.metUnloaded) {
        // This throws if the key's group depends on what is not loaded.
        new GroupWriter().groupOf(key);
      }
      return new EntryKey(key, text, writer.fingerprint(), null);
    } catch (Throwable e) {
      return new EntryKey(key, null, 0, Undescribable.reason(key, e));
    }
  }

  /** Names the entry. Null if the key cannot surely be told from others, and must not be cached. */
  public @Nullable String text() {
    return text;
  }

  /**
   * Covers what the text leaves out, such as the packages of classes. An entry that was stored with
   * another fingerprint is a miss. It is 0 for strings, numbers and lists of them.
   */
  public long fingerprint() {
    return fingerprint;
  }

  /**
   * Key text that every equal key has too, worked out from the key's present state.
   *
   * <p>Null if it is unknown. An eviction must then take the whole cache, and <b>a value must not
   * be stored</b>, because an equal key may have a group, and its eviction would miss the entry.
   */
  public @Nullable String group() {
    if (key == null) {
      return text;
    }
    try {
      return new GroupWriter().groupOf(key);
    } catch (Throwable e) {
      return null;
    }
  }

  /**
   * A sentence for the log if the key is not cached, or if evicting it also evicts unequal keys. It
   * holds none of the key's data. It costs as much as {@link #group}.
   */
  public @Nullable String advice() {
    if (key == null) {
      return null;
    }
    String reason = refusal;
    String eviction = "";
    try {
      GroupWriter writer = new GroupWriter();
      writer.groupOf(key);
      Class<?> widened = writer.widened();
      if (reason == null) {
        return widened == null
            ? null
            : "Equal keys of %s may differ in their fields, so evicting one also evicts unequal keys of its cache; %s."
                .formatted(widened.getName(), REMEDY);
      }
    } catch (Throwable e) {
      reason = reason != null ? reason : Undescribable.reason(key, e);
      eviction = " and evicting it clears the whole cache";
    }
    return "A %s, so a key that holds one is not cached%s; %s.".formatted(reason, eviction, REMEDY);
  }
}
