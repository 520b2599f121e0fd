package io.tidemark.chaos.scenario;

import io.tidemark.chaos.world.World;
import io.tidemark.stack.InvalidatorProcess;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Faults in an order that the seed decides. Half strike before the last is recovered from. */
final class Mixed {
  private static final Duration LENGTH = Duration.ofSeconds(25);

  private Mixed() {}

  static void run(World world) {
    SplittableRandom random = new SplittableRandom(world.seed());
    List<Consumer<World>> faults =
        List.of(
            it -> InvalidatorFaults.freezeOne(it, anyInvalidator(it, random)),
            it ->
                it.timeline()
                    .during(
                        "an invalidator is killed, and starts again",
                        anyInvalidator(it, random)::restart),
            InvalidatorFaults::freezeAll,
            KafkaFaults::freeze,
            KafkaFaults::deleteUnreadRecords,
            RedisFaults::freeze,
            RedisFaults::flushAll,
            RedisFaults::flushScripts,
            RedisFaults::restoreOldSnapshot,
            it -> RedisFaults.squeeze(it, "volatile-lru", "evicted_keys"),
            NetworkFaults::swallowPubSub,
            NetworkFaults::cutFromKafka,
            NetworkFaults::cutFromRedis,
            it ->
                it.timeline()
                    .during(
                        "connections to Redis are cut", it.eu().redis().faults()::dropConnections),
            it ->
                it.timeline()
                    .pause(
                        it.eu().readers().get(random.nextInt(2)), () -> it.timeline().pass(2_500)));
    long end = System.nanoTime() + world.lengthOr(LENGTH).toNanos();
    while (System.nanoTime() < end) {
      faults.get(random.nextInt(faults.size())).accept(world);
      if (random.nextBoolean()) {
        world.awaitRecovery();
        world.revisitDormantRows();
      }
    }
  }

  private static InvalidatorProcess anyInvalidator(World world, SplittableRandom random) {
    return world.eu().invalidators().get(random.nextInt(2));
  }
}
