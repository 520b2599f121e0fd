package io.tidemark.differential.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Some beans, which are deployed on each side when a case first needs them there. */
public final class Application implements AutoCloseable {
  private static final Duration CASE_LIMIT = Duration.ofSeconds(15);
  private static final AtomicInteger IDS = new AtomicInteger();

  private final Recipe recipe;
  private final Map<Side, CompletableFuture<Deployment>> deployments = new EnumMap<>(Side.class);

  /** What each instance is started with. */
  record Recipe(List<Class<?>> beans, boolean jpa, List<String> properties, int instances) {}

  private Application(Recipe recipe) {
    this.recipe = recipe;
  }

  public static Application of(Class<?>... beans) {
    return new Application(new Recipe(List.of(beans), false, List.of(), 2));
  }

  /** Adds JPA on an H2 database, which a side's instances share. */
  public Application withJpa(String... properties) {
    return new Application(
        new Recipe(recipe.beans(), true, List.of(properties), recipe.instances()));
  }

  public Application withOneInstance() {
    return new Application(new Recipe(recipe.beans(), recipe.jpa(), recipe.properties(), 1));
  }

  public void compareWithRedis(ThrowingConsumer<Run> scenario) {
    compare(Side.REDIS, scenario);
  }

  /** For what {@code RedisCacheManager} refuses or gets wrong. */
  public void compareWithUncached(ThrowingConsumer<Run> scenario) {
    compare(Side.UNCACHED, scenario);
  }

  /** For an application that leaves the choice of a manager to Boot. */
  public void compareWithBootsChoice(ThrowingConsumer<Run> scenario) {
    compare(Side.BOOT, scenario);
  }

  /** For what has no counterpart on another side. */
  public void runOnTidemark(ThrowingConsumer<Run> scenario) {
    run(Side.TIDEMARK, IDS.addAndGet(1000), scenario);
  }

  private void compare(Side reference, ThrowingConsumer<Run> scenario) {
    int id = IDS.addAndGet(1000);
    List<String> expected = run(reference, id, scenario);
    List<String> actual = run(Side.TIDEMARK, id, scenario);
    for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
      assertThat(actual.get(i))
          .as("Tidemark differs from %s", reference)
          .isEqualTo(expected.get(i));
    }
    assertThat(actual).hasSameSizeAs(expected);
  }

  private List<String> run(Side side, int id, ThrowingConsumer<Run> scenario) {
    try {
      Run run = new Run(deployment(side), id);
      // This gives the run a new thread too, so that no thread-local outlives it.
      assertTimeoutPreemptively(CASE_LIMIT, () -> scenario.accept(run));
      return run.observations();
    } catch (Exception | AssertionError e) {
      throw new AssertionError("On %s: %s".formatted(side, e), e);
    }
  }

  /** A start that fails is remembered, so that each later case fails at once. */
  private synchronized Deployment deployment(Side side) {
    return deployments
        .computeIfAbsent(
            side,
            unused ->
                CompletableFuture.supplyAsync(() -> new Deployment(side, recipe), Runnable::run))
        .join();
  }

  /** Gives up on an instance that does not stop, since the case that hung it has failed already. */
  @Override
  public synchronized void close() {
    CompletableFuture.allOf(
            deployments.values().stream()
                .filter(deployment -> !deployment.isCompletedExceptionally())
                .flatMap(deployment -> deployment.join().instances.stream())
                .map(instance -> Background.run(instance::close).future())
                .toArray(CompletableFuture[]::new))
        .completeOnTimeout(null, 5, TimeUnit.SECONDS)
        .join();
    deployments.clear();
  }
}
