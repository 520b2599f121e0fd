package io.tidemark.client;

import io.lettuce.core.SslOptions;
import io.tidemark.Namespace;
import io.tidemark.Publisher;
import io.tidemark.redis.RedisAddress;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An instance's options, checked and with their defaults filled in. See {@link Tidemark.Builder}.
 */
record InstanceSettings(
    Namespace namespace,
    String name,
    RedisAddress redis,
    SslOptions tls,
    Duration redisTimeout,
    Duration maxStaleness,
    @Nullable Publisher publisher,
    @Nullable Executor executor,
    @Nullable Metrics metrics,
    LongSupplier ticker) {}
