package io.tidemark.client.codec;

import static io.tidemark.client.codec.RoundTrip.codec;
import static io.tidemark.client.codec.RoundTrip.copy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Range;
import com.google.common.collect.TreeMultimap;
import com.google.protobuf.ByteString;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

class LibrariesTest {
  record Item(int id) {}

  static final Struct MESSAGE =
      Struct.newBuilder()
          .putFields("name", Value.newBuilder().setStringValue("tea").build())
          .build();

  static List<Object> samples() {
    Item item = new Item(1);
    return List.of(
        ImmutableList.of(),
        ImmutableList.of(item, item),
        ImmutableSet.of(item, new Item(2)),
        ImmutableMap.of(item, 1, new Item(2), 2),
        ImmutableBiMap.of(item, 1),
        ImmutableSortedSet.of(2, 1),
        ImmutableListMultimap.of("a", item, "a", item),
        ImmutableSetMultimap.of("a", item),
        ImmutableTable.of(1, 2, item),
        ArrayListMultimap.create(ImmutableListMultimap.of("a", item)),
        LinkedHashMultimap.create(ImmutableListMultimap.of("a", item)),
        TreeMultimap.create(ImmutableListMultimap.of("a", 1)),
        HashBasedTable.create(ImmutableTable.of(1, 2, item)),
        HashBiMap.create(ImmutableMap.of(1, item)),
        HashMultiset.create(List.of(item, item)),
        Range.atLeast(1),
        MESSAGE,
        ByteString.copyFromUtf8("tea"));
  }

  @Test
  void guavaAndProtobufComeBackAsTheyAre() throws Exception {
    for (Object value : samples()) {
      assertThat(value.toString()).isNotEmpty(); // This fills in their cached views.
      Object copy = copy(value);

      assertThat(copy).isEqualTo(value).hasSameClassAs(value);
      assertThat(Comparison.inContent(value, copy)).as(value.getClass().getName()).isNull();
    }
  }

  @Test
  void declaredMessageIsReadAtOnce() throws Exception {
    ObjectCodec reader = codec();
    reader.allow(Struct.class);

    assertThat(reader.decode(codec().encode(MESSAGE))).isEqualTo(MESSAGE);
  }

  @Test
  void jsonTreeKeepsTheTypesOfItsNumbers() throws Exception {
    ObjectNode tree = JsonNodeFactory.instance.objectNode();
    tree.put("id", 1L).put("price", new BigDecimal("1.5")).putNull("none").putArray("a").add(true);
    ObjectCodec reader = codec();
    reader.allow(JsonNode.class);

    assertThat(reader.decode(codec().encode(tree))).isEqualTo(tree).isNotSameAs(tree);
  }
}
