package io.tidemark.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** A value comes back as it was, or is refused when it is written. */
class JsonCodecTest {
  private static final ObjectMapper MAPPER =
      JsonCodec.harden(new ObjectMapper().setVisibility(PropertyAccessor.FIELD, Visibility.ANY));

  record Row(
      long id,
      double weight,
      String text,
      BigDecimal price,
      Set<Integer> sizes,
      Map<Long, List<Row>> children) {}

  record Account(String name, @JsonIgnore boolean banned) {}

  static class Price {
    int cents = 100;
  }

  static final class Sale extends Price {}

  static final class Page extends ArrayList<String> {
    private static final long serialVersionUID = 1;
    long total;
  }

  static final class NoCreator {
    final int one;
    final int other;

    NoCreator(int one, int other) {
      this.one = one;
      this.other = other;
    }
  }

  @Test
  void seededRowsRoundTrip() throws Exception {
    ValueCodec<Row> codec = codec(new TypeReference<>() {});
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      Row row = row(random, 2);
      assertThat(codec.decode(codec.encode(row))).isEqualTo(row);
    }
  }

  @Test
  void classWithoutEqualsIsAccepted() throws Exception {
    ValueCodec<List<Price>> codec = codec(new TypeReference<>() {});

    assertThat(codec.decode(codec.encode(List.of(new Price()))).get(0).cents).isEqualTo(100);
  }

  @Test
  void hashTablesMayComeBackInAnotherOrder() throws Exception {
    ValueCodec<HashMap<Integer, HashSet<Integer>>> codec = codec(new TypeReference<>() {});
    HashSet<Integer> set = new HashSet<>(1024);
    set.addAll(List.of(2, 17));
    HashMap<Integer, HashSet<Integer>> map = new HashMap<>(1024);
    map.putAll(Map.of(2, set, 17, set));

    assertThat(codec.decode(codec.encode(map))).isEqualTo(map);
  }

  @Test
  void whatWouldComeBackChangedIsRefusedWithItsPlace() {
    Page page = new Page();
    page.total = 99;
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    assertRefused(new TypeReference<List<Price>>() {}, List.of(new Sale()), "value[] would");
    assertRefused(new TypeReference<Account>() {}, new Account("a", true), "value.banned");
    assertRefused(new TypeReference<Page>() {}, page, "value.total");
    assertRefused(new TypeReference<Map<String, String>>() {}, headers, "value would");
    assertRefused(new TypeReference<Map<String, Object>>() {}, Map.of("id", 1L), "value[] would");
    assertRefused(new TypeReference<NoCreator>() {}, new NoCreator(1, 2), "cannot read it back");
  }

  static final class Indexed implements Serializable {
    private static final long serialVersionUID = 1;
    List<String> words = List.of("tea");
    transient Set<String> index;

    Object readResolve() {
      index = new HashSet<>(words);
      return this;
    }
  }

  @Test
  void behaviourThatJsonDoesNotShowIsRefused() {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Multimap<String, String> multimap = ArrayListMultimap.create();
    multimap.put("a", "b");
    TypeReference<Map<String, String>> map = new TypeReference<>() {};

    assertRefused(map, Collections.unmodifiableMap(headers), "value would");
    assertRefused(map, new LinkedHashMap<>(16, 0.75f, true), "value would");
    assertRefused(map, new TreeMap<>(), "value would");
    assertRefused(new TypeReference<List<String>>() {}, new Page(), "value would");
    assertRefused(new TypeReference<Object>() {}, multimap, "value would");
    assertRefused(
        new TypeReference<Indexed>() {}, (Indexed) new Indexed().readResolve(), "value.index");
  }

  @Test
  void wrapperOfAnOrdinaryListIsAccepted() throws Exception {
    ValueCodec<List<String>> codec = codec(new TypeReference<>() {});

    for (List<String> list : List.of(List.of("a"), new ArrayList<>(List.of("a")))) {
      assertThat(codec.decode(codec.encode(Collections.unmodifiableList(list)))).isEqualTo(list);
    }
  }

  private static <V> void assertRefused(TypeReference<V> type, V value, String message) {
    assertThatThrownBy(() -> codec(type).encode(value)).hasMessageContaining(message);
  }

  private static <V> ValueCodec<V> codec(TypeReference<V> type) {
    return Codecs.forType(MAPPER.constructType(type), MAPPER);
  }

  private static Row row(Random random, int depth) {
    String text = new String(random.ints(5, 0, 0xD000).toArray(), 0, 5);
    return new Row(
        random.nextLong(),
        random.nextGaussian(),
        text,
        BigDecimal.valueOf(random.nextInt(1000), 2),
        Set.copyOf(random.ints(3, 0, 50).boxed().toList()),
        depth == 0 ? Map.of() : Map.of(random.nextLong(), List.of(row(random, depth - 1))));
  }
}
