package io.tidemark.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class BuilderTest extends WithoutRedis {
  @Test
  void instanceRefusesWhatIsMissingOrContradictory() {
    refuses(() -> Tidemark.builder().namespace("shop").build(), "redis is not set");
    refuses(() -> Tidemark.builder().redis(redis()).build(), "namespace is not set");
    refuses(() -> builder().namespace("other").build(), "(shop) differs from namespace (other)");
    refuses(() -> builder().maxStaleness(Duration.ofMillis(100)), "(0.1s) must be at least 0.5s");
    refuses(() -> builder().redisTimeout(Duration.ZERO), "redisTimeout (0s)");
  }

  @Test
  void cacheRefusesNonsenseAndNamesTheSetting() {
    refuses(() -> cache(""), "cache name is empty");
    refuses(() -> cache().ttl(Duration.ZERO), "ttl (0s)");
    refuses(() -> cache().ttl(Duration.ofSeconds(Long.MAX_VALUE)), "ttl must be at most ten years");
    refuses(
        () -> cache().localTtl(Duration.ofMinutes(2)).build(), "localTtl (2m) exceeds ttl (1m)");
    refuses(() -> cache().absentTtl(Duration.ofMinutes(2)).build(), "absentTtl (2m) exceeds ttl");
    refuses(() -> cache().jitter(1), "jitter (1.0)");
    refuses(() -> cache().jitter(Double.NaN), "jitter (NaN)");
    refuses(() -> cache().staleIfError(MINUTE.negated()), "staleIfError (-1m)");
    refuses(() -> cache().maxConcurrentLoads(0), "maxConcurrentLoads (0)");
    refuses(() -> cache().maxValueBytes(0), "maxValueBytes (0)");
    refuses(() -> cache().localMaxEntries(-1), "localMaxEntries (-1)");
    refuses(() -> cache().localMaxEntries(1).localMaxBytes(1).build(), "not both");
    refuses(() -> tidemark.cache("c", Double.class, String.class).build(), "needs a KeyCodec");
    try (Tidemark json = builder().objectMapper(new ObjectMapper()).build()) {
      refuses(() -> json.cache("c", Long.class, Class.class), "holds a Class");
    }
  }

  @Test
  void invalidatingNeedsAPublisher() {
    try (Tidemark reader = Tidemark.builder().redis(redis()).namespace("shop").build()) {
      var cache = reader.cache("numbers", Integer.class, Integer.class).build();
      refuses(() -> cache.put(1, counting()), "a publisher");
      assertThat(loads).hasValue(0);
    }
  }

  private static void refuses(ThrowingCallable call, String message) {
    assertThatThrownBy(call)
        .isInstanceOfAny(IllegalArgumentException.class, IllegalStateException.class)
        .hasMessageContaining(message);
  }
}
