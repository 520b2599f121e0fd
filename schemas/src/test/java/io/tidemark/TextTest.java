package io.tidemark;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextTest {
  @Test
  void quotedTextCannotEndItsQuoteOrItsLine() {
    assertThat(Text.quote("a\"\r\nERROR\\" + (char) 27))
        .isEqualTo("\"a\\\"\\r\\nERROR\\\\\\u001B\"");
  }

  @Test
  void ordinaryTextStaysReadable() {
    assertThat(Text.quote("brand:Müller 😀")).isEqualTo("\"brand:Müller 😀\"");
  }

  @Test
  void longTextIsCutAndSaysSo() {
    assertThat(Text.quote("x".repeat(120))).doesNotContain("...");
    assertThat(Text.quote("x".repeat(100_000))).isEqualTo('"' + "x".repeat(120) + "...\"");
  }
}
