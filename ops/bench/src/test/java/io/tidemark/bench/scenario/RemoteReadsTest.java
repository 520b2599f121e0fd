package io.tidemark.bench.scenario;

import static io.tidemark.bench.contender.Subject.CAFFEINE;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.CaffeineReader;
import io.tidemark.bench.contender.Source;
import java.util.List;
import org.junit.jupiter.api.Test;

class RemoteReadsTest {
  @Test
  void answersFromL1AreNotTakenForAnswersFromRedis() {
    RemoteReads reads = readsOf(new Catalog());
    reads.run();
    RemoteReads.checkLevel(CAFFEINE, List.of(reads));
    reads.run();

    assertThatExceptionOfType(WrongResultException.class)
        .isThrownBy(() -> RemoteReads.checkLevel(CAFFEINE, List.of(reads)))
        .withMessageContaining("1 of 2 sampled reads from L1");
  }

  @Test
  void aWrongValueFailsTheRun() {
    RemoteReads reads = readsOf(key -> new Source.Row("other", List.of()));

    assertThatExceptionOfType(WrongResultException.class)
        .isThrownBy(reads::run)
        .withMessageContaining("wrong value for key 0");
  }

  private static RemoteReads readsOf(Source source) {
    CaffeineReader reader = new CaffeineReader(CacheSpec.lasting("products", 100), source);
    return new RemoteReads(CAFFEINE, reader, Catalog.keys(0, 10), 10);
  }
}
