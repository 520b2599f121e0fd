package io.tidemark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TargetTest {
  @Test
  void namesAreKeptExactly() {
    assertThat(new Target.Tag(" A,b\n{😀}").name()).isEqualTo(" A,b\n{😀}");
  }

  @Test
  void onlyAKeyMayBeEmpty() {
    assertThat(new Target.Key("products", "").key()).isEmpty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Target.Tag(""))
        .withMessage("tag is empty");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Target.Cache(""))
        .withMessage("cache name is empty");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Target.Key("", "42"))
        .withMessage("cache name is empty");
  }

  @Test
  void aNullIsNamed() {
    assertThatNullPointerException()
        .isThrownBy(() -> new Target.Key("products", null))
        .withMessage("key is null");
  }

  @Test
  void limitsCountUtf8Bytes() {
    String longest = "€".repeat(341) + "x";
    assertThat(new Target.Tag(longest).name()).isEqualTo(longest);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Target.Tag("€".repeat(342)))
        .withMessageEndingWith("is 1026 bytes in UTF-8; the limit is 1024");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Target.Key("products", "x".repeat(8193)))
        .withMessageEndingWith("the limit is 8192");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Target.Cache("x".repeat(257)))
        .withMessageEndingWith("the limit is 256");
  }

  @ParameterizedTest
  @ValueSource(chars = {0xD83D, 0xDE00})
  void halfASurrogatePairIsRefused(char half) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Target.Tag("a" + half))
        .withMessageContaining("half a surrogate pair at index 1");
  }
}
