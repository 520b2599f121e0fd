package io.tidemark.bench.scenario;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.CaffeineReader;
import io.tidemark.bench.contender.Contender;
import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.Source;
import io.tidemark.bench.scenario.TaggedRows.Tag;
import org.junit.jupiter.api.Test;

class TaggedRowsTest {
  private static final Tag TAG = new Tag("tag", 10);

  private final TaggedRows rows = new TaggedRows(new NeverInvalidates(), 100);

  @Test
  void aContenderThatServesInvalidatedRowsFailsBothChecks() {
    rows.readAll(TAG);

    assertThatExceptionOfType(WrongResultException.class)
        .isThrownBy(() -> rows.change(TAG))
        .withMessage("deaf served tag/0 after invalidation");
    assertThatExceptionOfType(WrongResultException.class)
        .isThrownBy(() -> rows.readAll(TAG))
        .withMessage("deaf served a stale value for tag/0");
  }

  @Test
  void invalidatingRowsThatWereNeverCachedIsNotMeasured() {
    assertThatExceptionOfType(WrongResultException.class)
        .isThrownBy(() -> rows.change(TAG))
        .withMessage("deaf had no value for tag/0");
  }

  private static final class NeverInvalidates implements Contender {
    @Override
    public String name() {
      return "deaf";
    }

    @Override
    public String redisUri() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Reader startReader(CacheSpec spec, Source source) {
      return new CaffeineReader(spec, source);
    }

    @Override
    public void invalidateTag(String tag) {}

    @Override
    public long awaitPurge() {
      throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
  }
}
