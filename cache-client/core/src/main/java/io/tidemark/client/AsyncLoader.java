package io.tidemark.client;

import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A {@link Loader} that does not block. */
@FunctionalInterface
public interface AsyncLoader<K, V> {
  CompletionStage<? extends @Nullable V> load(K key, Load load) throws Exception;
}
