package io.tidemark.spring;

/** A bean that calls cached methods before the application reports that it is ready. */
@FunctionalInterface
public interface CacheWarmer {
  /** A failure is logged, and the application starts all the same. */
  void warm() throws Exception;
}
