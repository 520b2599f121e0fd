package io.tidemark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TargetTest {
  @Test
  void namesAreKeptExactly() {
    assertThat(new Target.Tag(" A,b\n{😀}").name()).isEqualTo(" A,b\n{😀}");
  }

  @Test
  void aKeyMayBeEmptyAndACacheNameMayNot() {
    assertThat(new Target.Key("products", "").key()).isEmpty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Target.Cache(""))
        .withMessage("cache name is empty");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Target.Key("", "42"))
        .withMessage("cache name is empty");
  }

  @Test
  void tagsThatDoNotFitStayDistinctAndTheirNamesStandForThem() {
    String over = "x".repeat(1025);
    List<Target.Tag> tags =
        Stream.of("", over, over + "y", "a\uD83D", "a\uD83E", "\uDE00\uD83D", "a?", over + "\uD83D")
            .map(Target.Tag::new)
            .toList();

    assertThat(tags)
        .doesNotHaveDuplicates()
        .allMatch(tag -> new Target.Tag(tag.name()).equals(tag));
  }

  /** The digests are those of {@code sha256sum}. */
  @Test
  void theDigestIsSha256OfTheUtf8() {
    assertThat(new Target.Tag("").name())
        .isEqualTo("sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    assertThat(new Target.Tag("a\uD83Db").name())
        .isEqualTo("sha256:6a86905d747b2d3862da2ec9f4ef4fcc26e32f2cacdfd048e44a52db3c55346c");
    assertThat(Target.Key.named("p", "é".repeat(4097)).key())
        .isEqualTo("sha256:47704fd7faec66eef0641b1ce5faff91a3c42a5cdd41aab40bf782c6b4b63e60");
    assertThat(Target.Key.named("p", "é".repeat(4096)).key()).isEqualTo("é".repeat(4096));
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
    assertThat(new Target.Tag("€".repeat(342)).name()).matches("sha256:[0-9a-f]{64}");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Target.Key("products", "x".repeat(8193)))
        .withMessageEndingWith("the limit is 8192");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Target.Cache("x".repeat(257)))
        .withMessageEndingWith("the limit is 256");
  }

  @ParameterizedTest
  @ValueSource(chars = {0xD83D, 0xDE00})
  void halfASurrogatePairIsRefusedInAKey(char half) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Target.Key.named("p", "a" + half))
        .withMessageContaining("half a surrogate pair at index 1");
  }
}
