package io.tidemark.acceptance;

import io.tidemark.Invalidation;

/** The three ways to invalidate one entry. */
public enum Scope {
  TAG,
  KEY,
  CACHE;

  public Invalidation of(String cache, Object key, String tag) {
    Invalidation.Builder event = Invalidation.builder();
    return (switch (this) {
          case TAG -> event.tags(tag);
          case KEY -> event.key(cache, key);
          case CACHE -> event.cache(cache);
        })
        .build();
  }
}
