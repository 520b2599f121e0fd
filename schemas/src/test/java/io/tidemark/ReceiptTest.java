package io.tidemark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReceiptTest {
  private static final Namespace SHOP = new Namespace("shop");
  private static final byte[] VALUE = {1, 2, 3};

  @Property(seed = "1", tries = 300)
  void roundTripsThroughTextThatNeedsNoEscaping(
      @ForAll @IntRange(max = 999_999_999) int partition,
      @ForAll @LongRange(min = -1, max = 999_999_999_999_999_999L) long offset,
      @ForAll long fingerprint) {
    Receipt receipt = new Receipt(SHOP, partition, offset, fingerprint);

    assertThat(receipt.toString()).matches("[A-Za-z0-9._~-]+");
    assertThat(Receipt.parse(" " + receipt + "\r\n")).isEqualTo(receipt);
  }

  @Test
  void theFingerprintTellsRecordsApart() {
    assertThat(Receipt.of(SHOP, 0, 5, 1000, VALUE.clone()))
        .isEqualTo(Receipt.of(SHOP, 0, 5, 1000, VALUE));
    assertThat(
            Stream.of(
                    Receipt.of(SHOP, 0, 5, 1000, VALUE),
                    Receipt.of(SHOP, 1, 5, 1000, VALUE),
                    Receipt.of(SHOP, 0, 6, 1000, VALUE),
                    Receipt.of(SHOP, 0, 5, 1001, VALUE),
                    Receipt.of(SHOP, 0, 5, 1000, new byte[] {1, 2, 4}))
                .map(Receipt::fingerprint))
        .doesNotHaveDuplicates();
  }

  @Test
  void consecutiveRecordsFillEverySlotBeforeOneIsReused() {
    int slots = 1 << Receipt.COUNTER_BITS;
    LongStream used =
        LongStream.range(7, 7 + slots)
            .map(offset -> Receipt.of(SHOP, 3, offset, 0, VALUE).fingerprint() & (slots - 1));

    assertThat(used.distinct().count()).isEqualTo(slots);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "shop", "2~shop~0~1~a", "1~shop~0~1", "1~shop~-1~1~a", "1~s~0~1~A"})
  void otherTextIsNotAReceipt(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Receipt.parse(text))
        .withMessageStartingWith("not a Tidemark receipt");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1~a b~0~1~a", "1~shop~0~1~zzzzzzzzzzzzz"})
  void aPartOutOfRangeIsRefused(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> Receipt.parse(text));
  }
}
