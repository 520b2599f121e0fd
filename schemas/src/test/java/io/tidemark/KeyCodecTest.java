package io.tidemark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyCodecTest {
  private enum Size {
    SMALL {
      @Override
      public String toString() {
        return "S";
      }
    }
  }

  @Test
  void anIntegerHasOneTextWhateverItsType() {
    for (Object key : new Object[] {(byte) -42, (short) -42, -42, -42L, BigInteger.valueOf(-42)}) {
      assertThat(text(key)).isEqualTo("-42");
    }
    assertThat(KeyCodec.standard(long.class).toText(42L)).isEqualTo("42");
  }

  @Test
  void aUuidIsInLowerCase() {
    assertThat(text(UUID.fromString("7C1F0B52-93DE-4A86-B1C4-5E0D2F6A8937")))
        .isEqualTo("7c1f0b52-93de-4a86-b1c4-5e0d2f6a8937");
  }

  @Test
  void anEnumIsItsNameEvenWithABodyOfItsOwn() {
    assertThat(text(Size.SMALL)).isEqualTo("SMALL");
  }

  @ParameterizedTest
  @ValueSource(classes = {Object.class, Double.class, BigDecimal.class, byte[].class})
  void otherTypesNeedACodec(Class<?> type) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> KeyCodec.standard(type))
        .withMessageContaining(type.getName() + " needs a KeyCodec");
  }

  private static String text(Object key) {
    return KeyCodec.<Object>standard(key.getClass()).toText(key);
  }
}
