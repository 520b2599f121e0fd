package io.tidemark.chaos.scenario;

import io.tidemark.chaos.history.Span;
import io.tidemark.chaos.world.Timeline;
import io.tidemark.chaos.world.World;
import io.tidemark.stack.InvalidatorProcess;
import java.util.ArrayList;
import java.util.List;

/** Invalidators that die or hang, one at a time and all together. */
final class InvalidatorFaults {
  private static final long GAP_TARGET_MILLIS = 250;
  private static final long ALONE_MILLIS = 1_500;

  private InvalidatorFaults() {}

  static void kill(World world) {
    Timeline timeline = world.timeline();
    InvalidatorProcess first = world.eu().invalidators().get(0);
    InvalidatorProcess second = world.eu().invalidators().get(1);
    measureWithoutFault(world);
    Span killed =
        timeline.during(
            "the first invalidator is killed",
            () -> {
              first.kill();
              timeline.pass(ALONE_MILLIS);
            });
    Span rolling =
        timeline.during(
            "it starts again, and then the second is stopped",
            () -> {
              first.restart();
              second.stop();
              timeline.pass(ALONE_MILLIS);
            });
    first.kill();
    timeline.confirm(!first.isAlive() && !second.isAlive(), "both invalidators are dead");
    world.outlastMaxStaleness();
    timeline.during("the second starts again", second::restart);
    world
        .measurements()
        .longestGap("Longest gap, one of two replicas killed", GAP_TARGET_MILLIS, List.of(killed));
    world
        .measurements()
        .longestGap("Longest gap, rolling restart", GAP_TARGET_MILLIS, List.of(rolling));
    world.measurements().survivorsInL2("the invalidators restart");
  }

  static void freeze(World world) {
    measureWithoutFault(world);
    List<Span> frozen = new ArrayList<>();
    for (InvalidatorProcess invalidator : world.eu().invalidators()) {
      frozen.add(freezeOne(world, invalidator));
      world.timeline().pass(1_000);
    }
    freezeAll(world);
    world
        .measurements()
        .longestGap("Longest gap, one of two replicas frozen", GAP_TARGET_MILLIS, frozen);
  }

  /** What the machine's own delays come to, once the JVMs have warmed up. */
  private static void measureWithoutFault(World world) {
    world.timeline().pass(1_500);
    Span calm = world.timeline().during("no fault", () -> world.timeline().pass(ALONE_MILLIS));
    world.measurements().longestGap("Longest gap, no fault", GAP_TARGET_MILLIS, List.of(calm));
  }

  static Span freezeOne(World world, InvalidatorProcess invalidator) {
    return world
        .timeline()
        .during(
            invalidator + " is frozen",
            () -> {
              invalidator.freeze();
              world.timeline().pass(ALONE_MILLIS);
              invalidator.thaw();
            });
  }

  static void freezeAll(World world) {
    whileFrozen(world, world::outlastMaxStaleness);
  }

  static void whileFrozen(World world, Runnable meanwhile) {
    world.eu().invalidators().forEach(InvalidatorProcess::freeze);
    world.timeline().during("eu's invalidators are frozen", meanwhile);
    world.eu().invalidators().forEach(InvalidatorProcess::thaw);
    world.timeline().note("eu's invalidators are thawed");
  }
}
