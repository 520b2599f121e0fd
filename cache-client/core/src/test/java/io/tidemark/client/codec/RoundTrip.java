package io.tidemark.client.codec;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;

/** Takes a value from one codec to another, as Redis takes it between instances. */
final class RoundTrip {
  private RoundTrip() {}

  static ObjectCodec codec() {
    return new ObjectCodec(List.of());
  }

  /** The reader has cached such a value before, so it knows the classes. */
  @SuppressWarnings("unchecked")
  static <T> T copy(T value) throws IOException {
    ObjectCodec reader = codec();
    reader.encode(value);
    return (T) reader.decode(codec().encode(value));
  }

  static void assertRefused(Object value, String... phrases) {
    assertThatThrownBy(() -> codec().encode(value))
        .isInstanceOf(UnsupportedValueException.class)
        .hasMessageContainingAll(phrases);
  }
}
