package io.tidemark.chaos.world;

import io.tidemark.chaos.reader.Plan.Subject;
import io.tidemark.chaos.workload.PublishAfterCommit;
import io.tidemark.chaos.workload.RecipePurge;
import io.tidemark.chaos.workload.WritePath;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a scenario starts from. Faults strike the region {@code eu}, so the Redis and the count of
 * invalidators here are its own; {@code us} always has a standalone Redis and one invalidator.
 */
public final class Setup {
  Topology topology = Topology.STANDALONE;
  RedisOptions redis = RedisOptions.defaults();
  int invalidators = 1;
  List<String> invalidatorOptions = Lab.QUICK_START;
  Subject subject = Subject.TIDEMARK;
  Duration ttl = Duration.ofHours(2);
  Duration replicaLag = Duration.ZERO;
  Duration sourceLag = Duration.ZERO;
  boolean busy = true;
  Store.@Nullable Use store;
  Function<World, WritePath> writePath =
      world -> new PublishAfterCommit(world.kafka().bootstrap(), world.namespace().name());

  public Setup redis(Topology topology, RedisOptions options) {
    this.topology = topology;
    this.redis = options;
    return this;
  }

  public Setup proxied() {
    return redis(topology, redis.proxied());
  }

  public Setup twoInvalidators() {
    invalidators = 2;
    return this;
  }

  /** Replaces the invalidators' JVM options. */
  public Setup invalidatorOptions(String... options) {
    invalidatorOptions = List.of(options);
    return this;
  }

  /** Adds one of the invalidators' settings, such as {@code purge.delay=1s}. */
  public Setup setting(String assignment) {
    invalidatorOptions = new ArrayList<>(invalidatorOptions);
    invalidatorOptions.add("-Ddw." + assignment);
    return this;
  }

  public Setup ttl(Duration ttl) {
    this.ttl = ttl;
    return this;
  }

  /** Loaders read a replica that is {@code real} behind, and the regions say {@code stated}. */
  public Setup lag(Duration real, Duration stated) {
    replicaLag = real;
    sourceLag = stated;
    return this;
  }

  /** Leaves out the usual readers and writer, for a scenario that brings its own load. */
  public Setup idle() {
    busy = false;
    return this;
  }

  /** Adds PostgreSQL, for {@code eu}'s invalidators. */
  public Setup store(Store.Use use) {
    store = use;
    return this;
  }

  public Setup writePath(Function<World, WritePath> writePath) {
    this.writePath = writePath;
    return this;
  }

  /** Puts the recipe in Tidemark's place. */
  public Setup recipe() {
    subject = Subject.RECIPE;
    return writePath(
        world -> new RecipePurge(List.of(world.eu().redis().uri(), world.us().redis().uri())));
  }
}
