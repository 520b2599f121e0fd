package io.tidemark.stack;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One Kafka broker and the regions {@code eu} and {@code us}, each with Redis and an invalidator.
 */
public final class LocalStack implements AutoCloseable {
  public static final String NAMESPACE = "demo";

  private static final List<String> REGIONS = List.of("eu", "us");

  private final KafkaBroker kafka;
  private final List<Region> regions;

  /** A region's servers. */
  public record Region(String name, RedisDeployment redis, InvalidatorProcess invalidator) {
    private void close() {
      invalidator.close();
      redis.close();
    }
  }

  private LocalStack(KafkaBroker kafka, List<Region> regions) {
    this.kafka = kafka;
    this.regions = regions;
  }

  public static LocalStack start(Path dir, Topology topology) {
    return start(dir, topology, RedisOptions.defaults(), step -> {});
  }

  /**
   * Starts the servers in parallel, and tells {@code progress} as each becomes ready.
   *
   * @param extras for the invalidators, as {@link InvalidatorProcess#start} takes them
   */
  public static LocalStack start(
      Path dir,
      Topology topology,
      RedisOptions options,
      Consumer<String> progress,
      String... extras) {
    CompletableFuture<KafkaBroker> kafka =
        inBackground(
            () -> {
              KafkaBroker broker = KafkaBroker.start(dir);
              progress.accept("Kafka is ready at " + broker.bootstrap());
              return broker;
            });
    List<CompletableFuture<Region>> regions =
        REGIONS.stream()
            .map(
                name ->
                    inBackground(
                        () -> startRegion(dir, name, topology, options, kafka, progress, extras)))
            .toList();
    try {
      return new LocalStack(kafka.join(), regions.stream().map(CompletableFuture::join).toList());
    } catch (CompletionException e) {
      regions.forEach(region -> closeIfStarted(region, Region::close));
      closeIfStarted(kafka, KafkaBroker::close);
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  public String namespace() {
    return NAMESPACE;
  }

  public KafkaBroker kafka() {
    return kafka;
  }

  public List<Region> regions() {
    return regions;
  }

  public Region region(String name) {
    return regions.stream()
        .filter(region -> region.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(name + " is not one of " + REGIONS));
  }

  @Override
  public void close() {
    regions.forEach(Region::close);
    kafka.close();
  }

  private static Region startRegion(
      Path stackDir,
      String name,
      Topology topology,
      RedisOptions options,
      CompletableFuture<KafkaBroker> kafka,
      Consumer<String> progress,
      String... extras) {
    Path dir = stackDir.resolve(name);
    RedisDeployment redis = RedisDeployment.start(dir, topology, options);
    try {
      progress.accept(name + ": Redis is ready at " + redis.uri());
      InvalidatorProcess invalidator =
          InvalidatorProcess.start(
              dir, name, NAMESPACE, kafka.join().bootstrap(), redis.uri(), extras);
      progress.accept(name + ": the invalidator is ready at " + invalidator.adminUrl());
      return new Region(name, redis, invalidator);
    } catch (RuntimeException e) {
      redis.close();
      throw e;
    }
  }

  private static <T> CompletableFuture<T> inBackground(Supplier<T> start) {
    return CompletableFuture.supplyAsync(start, task -> new Thread(task, "stack-start").start());
  }

  private static <T> void closeIfStarted(CompletableFuture<T> starting, Consumer<T> close) {
    starting.thenAccept(close).exceptionally(neverStarted -> null).join();
  }
}
