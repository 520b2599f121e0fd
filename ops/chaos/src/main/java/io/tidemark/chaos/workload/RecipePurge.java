package io.tidemark.chaos.workload;

import io.tidemark.Receipt;
import io.tidemark.Target;
import io.tidemark.bench.contender.Recipe;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Commits, then purges each region as the {@link Recipe} does. It has no receipts. */
public final class RecipePurge implements WritePath {
  private final List<Recipe> regions;

  public RecipePurge(List<String> redisUris) {
    regions = redisUris.stream().map(Recipe::new).toList();
  }

  /** The recipe knows only tags, so a row has one for each target that can name it. */
  public static List<String> tagsOf(int row) {
    String cache = Rows.cacheOf(row);
    return Stream.of(
            new Target.Tag(Rows.tagOf(row)),
            new Target.Key(cache, Integer.toString(row)),
            new Target.Cache(cache))
        .map(Object::toString)
        .toList();
  }

  @Override
  public CompletableFuture<Optional<Receipt>> write(Runnable commit, Target target) {
    commit.run();
    regions.forEach(region -> region.invalidateTag(target.toString()));
    return CompletableFuture.completedFuture(Optional.empty());
  }

  @Override
  public void close() {
    regions.forEach(Recipe::close);
  }
}
