package io.tidemark.chaos.scenario;

import io.tidemark.chaos.world.Setup;
import io.tidemark.chaos.world.World;
import java.util.function.Consumer;

/**
 * A named series of faults, all healed by the time {@code script} returns.
 *
 * @param faulty whether the system is known to be wrong, so that the checker must find violations
 */
public record Scenario(String name, Setup setup, Consumer<World> script, boolean faulty) {
  Scenario(String name, Setup setup, Consumer<World> script) {
    this(name, setup, script, false);
  }
}
