package io.tidemark.chaos.world;

/** A fault did not take effect, or the system did not recover from it. */
public final class ScenarioFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ScenarioFailure(String message) {
    super(message);
  }
}
