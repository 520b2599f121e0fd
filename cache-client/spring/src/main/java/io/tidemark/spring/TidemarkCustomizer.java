package io.tidemark.spring;

import io.tidemark.client.Tidemark;

/** A bean that sets what properties cannot, such as certificates or an executor. */
@FunctionalInterface
public interface TidemarkCustomizer {
  void customize(Tidemark.Builder builder);
}
