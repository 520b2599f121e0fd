package io.tidemark.spring;

import io.tidemark.spring.key.EntryKey;
import org.springframework.cache.interceptor.SimpleKey;

/**
 * The text that events name a Spring cache's keys by.
 *
 * <pre>
 * find(42)                   42
 * find("de", 42)             args:["de",42]
 * findAll()                  args:[]
 * find(List.of(1, 2))        json:[1,2]
 * find(new Query("tea", 3))  json:{"Query":{"page":3,"text":"tea"}}
 * </pre>
 */
public final class CacheKeys {
  private CacheKeys() {}

  /**
   * The text of a key. That of several arguments is the text of their {@link SimpleKey}.
   *
   * @throws IllegalArgumentException if a part of the key has no stable text
   */
  public static String toText(Object key) {
    EntryKey entry = EntryKey.of(key);
    String text = entry.text();
    if (text == null) {
      throw new IllegalArgumentException(entry.advice());
    }
    return text;
  }
}
