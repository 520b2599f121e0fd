package io.tidemark.spring;

import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheOperation;

/** One cache annotation in one call, as Spring evaluates it. */
interface Operation {
  CacheOperation getOperation();

  Collection<? extends Cache> caches();

  boolean applies(@Nullable Object result);

  /** Whether {@code unless} lets the value be cached. */
  boolean admits(@Nullable Object value);

  Object key(@Nullable Object result);
}
