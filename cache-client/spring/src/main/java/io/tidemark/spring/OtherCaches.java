package io.tidemark.spring;

import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.AbstractCacheInvoker;
import org.springframework.cache.interceptor.CacheErrorHandler;

/** Another manager's caches, where a method names them beside ours. */
final class OtherCaches extends AbstractCacheInvoker {
  OtherCaches(CacheErrorHandler errors) {
    super(errors);
  }

  Cache.@Nullable ValueWrapper get(Cache cache, Object key) {
    return doGet(cache, key);
  }

  void put(Cache cache, Object key, @Nullable Object value) {
    doPut(cache, key, value);
  }

  /** With no key, everything. */
  void evict(Cache cache, @Nullable Object key, boolean atOnce) {
    if (key == null) {
      doClear(cache, atOnce);
    } else {
      doEvict(cache, key, atOnce);
    }
  }
}
