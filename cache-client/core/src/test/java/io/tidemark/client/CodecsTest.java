package io.tidemark.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.tidemark.client.codec.UnknownClassException;
import io.tidemark.client.codec.UnsupportedValueException;
import java.util.List;
import org.junit.jupiter.api.Test;

class CodecsTest {
  record Item(int id) {}

  @Test
  void formatCoversTypeArguments() {
    assertThat(codec(new TypeReference<List<Long>>() {}).format())
        .isNotEqualTo(codec(new TypeReference<List<String>>() {}).format());
    assertThat(codec(new TypeReference<List<Long>[]>() {}).format())
        .isNotEqualTo(codec(new TypeReference<List<String>[]>() {}).format());
  }

  @Test
  void valueOfAnotherClassIsNotDecoded() throws Exception {
    byte[] bytes = codec(new TypeReference<Long>() {}).encode(1L);

    assertThatThrownBy(() -> codec(new TypeReference<Item>() {}).decode(bytes))
        .hasMessageContaining("java.lang.Long");
  }

  @Test
  void aClassThatTheTypeDoesNotNameIsReadOnceItHasBeenEncoded() throws Exception {
    TypeReference<Object> any = new TypeReference<>() {};
    byte[] bytes = codec(any).encode(new Item(1));

    ValueCodec<Object> other = codec(any);
    assertThatThrownBy(() -> other.decode(bytes)).isInstanceOf(UnknownClassException.class);
    other.encode(new Item(2));
    assertThat(other.decode(bytes)).isEqualTo(new Item(1));
  }

  @Test
  void stringWithHalfASurrogatePairIsRefused() {
    assertThatThrownBy(() -> codec(new TypeReference<String>() {}).encode("a\uD83D"))
        .isInstanceOf(UnsupportedValueException.class);
  }

  private static <V> ValueCodec<V> codec(TypeReference<V> type) {
    return Codecs.forType(TypeFactory.defaultInstance().constructType(type), null);
  }
}
