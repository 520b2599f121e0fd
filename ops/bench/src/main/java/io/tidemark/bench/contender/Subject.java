package io.tidemark.bench.contender;

import io.tidemark.bench.report.Standings;
import java.util.List;

/** Everything that is measured: Tidemark, its peers and the floors. */
public enum Subject {
  TIDEMARK(Standings.OURS),
  RECIPE("recipe"),
  JETCACHE("JetCache"),
  REDISSON("Redisson"),
  SPRING("Spring Data Redis"),
  SPRING_LOCKING("Spring Data Redis, locking"),
  LETTUCE("Lettuce"),
  CAFFEINE("Caffeine with a TTL"),
  ANNOTATED(Standings.OURS),
  ANNOTATED_CAFFEINE("Spring's Caffeine manager"),
  ANNOTATED_REDIS("Spring Data Redis");

  private final String label;

  Subject(String label) {
    this.label = label;
  }

  public String redis(Servers servers) {
    return this == TIDEMARK || this == ANNOTATED ? servers.tidemarkRedis() : servers.peerRedis();
  }

  /** Peers share a Redis, so each needs a name of its own. All are equally long. */
  public String cacheName() {
    return "products" + Integer.toHexString(List.of(values()).indexOf(this));
  }

  public Reader startReader(String redis, CacheSpec spec, Source source) {
    return switch (this) {
      case TIDEMARK -> new TidemarkReader(redis, spec, source);
      case RECIPE -> new RecipeReader(redis, spec, source);
      case JETCACHE -> new JetCacheReader(redis, spec, source);
      case REDISSON -> new RedissonReader(redis, spec, source);
      case SPRING -> new SpringReader(redis, spec, source, /* locking= */ false);
      case SPRING_LOCKING -> new SpringReader(redis, spec, source, /* locking= */ true);
      case LETTUCE -> new LettuceReader(redis, spec, source);
      case CAFFEINE -> new CaffeineReader(spec, source);
      case ANNOTATED -> AnnotatedReader.tidemark(redis, null, spec, source);
      case ANNOTATED_CAFFEINE -> AnnotatedReader.caffeine(spec, source);
      case ANNOTATED_REDIS -> AnnotatedReader.redis(redis, spec, source);
    };
  }

  /** A peer's writer is one more instance of it, which reads nothing. */
  public Writer startWriter(Servers servers, CacheSpec spec) {
    if (this == TIDEMARK) {
      return new TidemarkWriter(servers.newPublisher(), spec.name());
    }
    Source none =
        key -> {
          throw new IllegalStateException("a writer does not load");
        };
    return (Writer) startReader(redis(servers), spec, none);
  }

  @Override
  public String toString() {
    return label;
  }
}
