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
    Span starting = timeline.during("it starts again", first::restart);
    Span stopping =
        timeline.during(
            "it is healthy, so the second is stopped",
            () -> {
              second.stop();
              timeline.pass(ALONE_MILLIS);
            });
    first.kill();
    timeline.confirm(!first.isAlive() && !second.isAlive(), "both invalidators are dead");
    world.outlastMaxStaleness();
    timeline.during("the second starts again", second::restartWithoutWaiting);
    measureGap(world, "one of two replicas killed", List.of(killed));
    measureGap(world, "rolling restart, a replica starts", List.of(starting));
    measureGap(world, "rolling restart, the other stops", List.of(stopping));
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
    measureGap(world, "one of two replicas frozen", frozen);
  }

  /** What the machine's own delays come to, once the JVMs have warmed up. */
  private static void measureWithoutFault(World world) {
    world.timeline().pass(1_500);
    Span calm = world.timeline().during("no fault", () -> world.timeline().pass(ALONE_MILLIS));
    measureGap(world, "no fault", List.of(calm));
  }

  private static void measureGap(World world, String when, List<Span> spans) {
    world.measurements().longestGap("Longest gap, " + when, GAP_TARGET_MILLIS, spans);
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
