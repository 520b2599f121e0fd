package io.tidemark.acceptance;

import io.tidemark.stack.Topology;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a class's tests on a standalone Redis, and again on a Cluster of three primaries. */
@ParameterizedClass
@EnumSource(names = {"STANDALONE", "CLUSTER"})
public abstract class OnBothTopologies extends Fixture {
  @Parameter protected Topology topology;
  protected Region region;

  @BeforeEach
  protected void findRegion() {
    region = Region.shared(topology);
  }
}
