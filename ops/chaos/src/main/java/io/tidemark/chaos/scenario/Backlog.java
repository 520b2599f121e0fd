package io.tidemark.chaos.scenario;

import io.tidemark.chaos.history.Span;
import io.tidemark.chaos.world.Figure;
import io.tidemark.chaos.world.World;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.stack.InvalidatorProcess;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** A million events wait for one invalidator, with the usual writes among them. */
final class Backlog {
  private static final int EVENTS = 1_000_000;
  private static final int IN_FLIGHT = 50_000;

  private Backlog() {}

  static void run(World world) {
    // The other region would take half of the machine.
    InvalidatorProcess other = world.us().invalidators().get(0);
    other.freeze();
    InvalidatorFaults.whileFrozen(world, () -> publish(world));
    Span applying =
        world
            .timeline()
            .during("eu works through it", () -> world.awaitCaughtUp(world.eu().readers()));
    other.thaw();
    world
        .measurements()
        .add(
            Figure.of(
                    "A backlog of 1,000,000 events, on a 256 MB heap", applying.nanos() / 1e9, "s")
                .under(10));
  }

  private static void publish(World world) {
    world.writer().start();
    try (InvalidationPublisher publisher = world.newPublisher()) {
      for (int sent = 0; sent < EVENTS; sent += IN_FLIGHT) {
        CompletableFuture.allOf(
                IntStream.range(sent, sent + IN_FLIGHT)
                    .mapToObj(event -> publisher.invalidateTags("backlog:" + event))
                    .toArray(CompletableFuture[]::new))
            .join();
      }
    }
    world.writer().finish();
    world.timeline().note("Kafka has acknowledged " + EVENTS + " events");
  }
}
