package io.tidemark;

import static java.util.Objects.requireNonNull;

/**
 * What an invalidation names: a tag, one key of a cache, a whole cache, or everything in the
 * namespace. Names are exact, case-sensitive text.
 */
public sealed interface Target {
  int MAX_TAG_BYTES = 1024;
  int MAX_KEY_BYTES = 8192;
  int MAX_CACHE_NAME_BYTES = 256;

  /**
   * Every entry, in any cache, whose loader named this tag. Any text is a tag. One that is empty,
   * is over {@link #MAX_TAG_BYTES} or has half a surrogate pair gets the name {@code sha256:} and
   * its digest, and that name stands for the same tag.
   */
  record Tag(String name) implements Target {
    public Tag {
      requireNonNull(name, "tag is null");
      if (name.isEmpty() || Names.isOver(name, MAX_TAG_BYTES) || Names.halfPairAt(name) >= 0) {
        name = Names.digest(name);
      }
    }
  }

  /** One entry, and every entry built from it. {@code key} is its {@link KeyCodec} text. */
  record Key(String cache, String key) implements Target {
    public Key {
      Names.checkCache(cache);
      Names.check("key", key, MAX_KEY_BYTES);
    }

    /**
     * The key that an event means by {@code text}. Text over {@link #MAX_KEY_BYTES} means the entry
     * that is kept under {@code sha256:} and its digest.
     *
     * <p>The constructor does not do this, because a key that spells another's digest would then
     * share its entry. Sharing an invalidation only costs a miss.
     */
    public static Key named(String cache, String text) {
      requireNonNull(text, "key is null");
      boolean digested = Names.isOver(text, MAX_KEY_BYTES) && Names.halfPairAt(text) < 0;
      return new Key(cache, digested ? Names.digest(text) : text);
    }
  }

  /** Every entry of a cache, and every entry built from one. */
  record Cache(String name) implements Target {
    public Cache {
      Names.checkCache(name);
    }
  }

  /** Every entry of every cache in the namespace. No tag, key or cache name spells this. */
  record Everything() implements Target {}
}
