package io.tidemark.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedisAddressTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          redis://cache                               | cache:6379
          REDIS://cache:1                             | cache:1
          cache:7000                                  | cache:7000
          redis://redis_eu:7000/2                     | redis_eu:7000
          rediss://app:s%40cret@cache:1               | cache:1
          redis://app:a,b@cache:1                     | cache:1
          redis://a:1,b:2                             | a:1,b:2
          redis://a:1, redis://b:2                    | a:1,b:2
          redis://app:secret@a:1,redis://app:secret@b:2 | a:1,b:2
          redis-sentinel://secret@a:1,b:2#primary     | a:1,b:2
          """)
  void readsTheUsualFormsAndShowsNoPassword(String text, String hosts) {
    assertThat(RedisAddress.parse(text)).hasToString(hosts);
  }

  @Test
  void everySeedGetsTheCredentialsAndTls() {
    assertThat(RedisAddress.parse("rediss://app:secret@a:1,b:2").seeds())
        .hasSize(2)
        .allSatisfy(
            seed -> {
              assertThat(seed.isSsl()).isTrue();
              assertThat(seed.toString()).contains("app");
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "http://hunter2@cache",
        "redis://app:hunter2 @cache",
        "redis://app:hunter2#x@cache",
        "redis://app:hunter2@cache:port"
      })
  void refusalSaysWhatIsExpectedAndShowsNoPassword(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RedisAddress.parse(text))
        .withMessageContaining("expected redis://")
        .withMessageNotContaining("hunter2")
        .withNoCause();
  }
}
