package io.tidemark.chaos.scenario;

import io.tidemark.chaos.plant.Plant;
import io.tidemark.chaos.world.Setup;
import io.tidemark.chaos.world.World;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A named series of faults, all healed by the time {@code script} returns.
 *
 * @param faulty whether the system is known to be wrong, so that the checker must find violations
 * @param plant a bug to put into the product first
 */
public record Scenario(
    String name, Setup setup, Consumer<World> script, boolean faulty, @Nullable Plant plant) {
  Scenario(String name, Setup setup, Consumer<World> script) {
    this(name, setup, script, false);
  }

  Scenario(String name, Setup setup, Consumer<World> script, boolean faulty) {
    this(name, setup, script, faulty, null);
  }

  /** The words after {@code ops/run chaos} that run it. */
  public String arguments() {
    return plant == null ? name : "--planted " + name;
  }
}
