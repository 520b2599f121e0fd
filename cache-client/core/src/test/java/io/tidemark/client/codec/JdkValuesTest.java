package io.tidemark.client.codec;

import static io.tidemark.client.codec.RoundTrip.assertRefused;
import static io.tidemark.client.codec.RoundTrip.codec;
import static io.tidemark.client.codec.RoundTrip.copy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Currency;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JdkValuesTest {
  record Item(String name) {
    static final Comparator<Item> BY_NAME = Comparator.comparing(Item::name);
  }

  static List<Object> samples() {
    Properties properties = new Properties();
    properties.setProperty("a", "b");
    Set<String> concurrent = ConcurrentHashMap.newKeySet();
    concurrent.add("a");
    return List.of(
        "",
        "h\u00e9llo \uD83D\uDE00",
        "half \uD83D",
        'x',
        (byte) -1,
        (short) -2,
        Integer.MIN_VALUE,
        Long.MIN_VALUE,
        -0.0,
        Float.NaN,
        true,
        new BigDecimal("1.500"),
        new BigDecimal("1e-400"),
        BigInteger.TEN.pow(40),
        new BigDecimal(BigInteger.TEN.pow(40), 3),
        new UUID(1, -1),
        Instant.MIN,
        Duration.ofNanos(-1),
        LocalDateTime.MAX,
        OffsetDateTime.MIN,
        Period.ofDays(3),
        YearMonth.of(2020, 2),
        ZoneId.of("Asia/Tokyo"),
        DayOfWeek.MONDAY,
        Timestamp.from(Instant.ofEpochSecond(-5, 123456789)),
        java.sql.Date.valueOf("2020-01-02"),
        new GregorianCalendar(2020, 1, 2),
        Locale.CANADA_FRENCH,
        Currency.getInstance("EUR"),
        URI.create("a:b"),
        Path.of("a", "b"),
        StandardCharsets.UTF_8,
        String.class,
        int[].class,
        Optional.empty(),
        Optional.of(1L),
        OptionalLong.of(2),
        new int[] {1, -2},
        new boolean[] {true, false},
        new double[] {1.5},
        new char[] {'a'},
        new byte[] {1},
        new String[][] {{"a", null}},
        new Object[] {1L, "a", null},
        BitSet.valueOf(new long[] {5}),
        List.of(),
        List.of(1),
        List.of(1, 2, 3),
        Set.of(1, 2, 3),
        Map.of(1, 2),
        Map.entry(1, 2),
        Arrays.asList(1, null),
        Collections.emptyList(),
        Collections.singletonList(1),
        Collections.singleton(1),
        Collections.singletonMap(1, 2),
        Collections.nCopies(3, "a"),
        Collections.unmodifiableList(new ArrayList<>(List.of(1))),
        Collections.unmodifiableSet(Set.of(1, 2, 3)),
        Collections.synchronizedMap(new HashMap<>(Map.of(1, 2))),
        new ArrayList<>(List.of(1, 2, 3)).subList(1, 2),
        new HashMap<>(Map.of(1, 2)).keySet(),
        new ConcurrentHashMap<>(Map.of(1, 2)),
        new CopyOnWriteArrayList<>(List.of(1)),
        concurrent,
        properties,
        EnumSet.of(DayOfWeek.FRIDAY),
        new EnumMap<>(Map.of(DayOfWeek.FRIDAY, 1)));
  }

  @Test
  void anyInstanceReadsThemWithoutHavingMetThem() throws Exception {
    for (Object value : samples()) {
      assertThat(codec().decode(codec().encode(value))).isEqualTo(value);
    }
  }

  @Test
  void repeatedAutumnHourKeepsItsOffset() throws Exception {
    ZonedDateTime later =
        LocalDateTime.of(2024, 10, 27, 2, 30)
            .atZone(ZoneId.of("Europe/Paris"))
            .withLaterOffsetAtOverlap();

    assertThat(copy(later).toString()).isEqualTo(later.toString());
  }

  @Test
  void unmodifiableCollectionsStayUnmodifiable() throws Exception {
    for (Collection<Integer> value :
        List.of(
            List.of(1),
            Set.of(1),
            Stream.of(1).toList(),
            Arrays.asList(1),
            Collections.unmodifiableCollection(new ArrayDeque<>(List.of(1))))) {
      Collection<Integer> copy = copy(value);
      assertThat(copy).containsExactly(1);
      assertThatThrownBy(() -> copy.add(2)).isInstanceOf(UnsupportedOperationException.class);
    }
    assertThat(copy(Stream.of(1).toList()).contains(null)).isFalse();
  }

  @Test
  void wrapperKeepsWhatItWraps() throws Exception {
    Map<String, Item> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.put("Name", new Item("tea"));

    List<Map<String, Item>> copy = copy(List.of(Collections.unmodifiableMap(headers), headers));
    copy.get(1).put("Other", new Item("milk"));

    assertThat(copy.get(0).get("NAME")).isEqualTo(new Item("tea"));
    assertThat(copy.get(0).get("OTHER")).isEqualTo(new Item("milk"));
  }

  @Test
  void viewHeldBesideItsSourceStaysAViewOrIsRefused() throws Exception {
    String[] array = {"a"};
    Object[] copy = copy(new Object[] {Arrays.asList(array), array});
    ((String[]) copy[1])[0] = "b";
    assertThat(copy[0]).isEqualTo(List.of("b"));

    Map<Integer, Integer> map = new HashMap<>(Map.of(1, 2));
    assertRefused(List.of(map.keySet(), map), "together with a view");
  }

  @Test
  void mapKeepsItsAccessOrder() throws Exception {
    Map<String, Integer> recent = new LinkedHashMap<>(16, 0.75f, true);
    recent.put("a", 1);
    recent.put("b", 2);

    Map<String, Integer> copy = copy(recent);
    assertThat(copy.get("a")).isEqualTo(1);

    assertThat(copy.keySet()).containsExactly("b", "a");
    assertThat(recent.keySet()).containsExactly("a", "b");
  }

  @Test
  void sortedSetKeepsAComparatorThatOtherInstancesCanFind() throws Exception {
    TreeSet<Item> items = new TreeSet<>(Item.BY_NAME);
    items.add(new Item("b"));
    TreeSet<Item> copy = copy(items);
    copy.add(new Item("a"));
    assertThat(copy.first().name()).isEqualTo("a");

    assertThat(copy(new TreeSet<String>(Comparator.reverseOrder())).comparator())
        .isSameAs(Comparator.reverseOrder());
    assertRefused(
        new TreeSet<String>((a, b) -> a.length() - b.length()),
        "value.comparator()",
        "static final field");
  }

  @Test
  void emptyEnumMapKeepsItsKeyType() throws Exception {
    EnumMap<DayOfWeek, Integer> copy = copy(new EnumMap<>(DayOfWeek.class));
    copy.put(DayOfWeek.MONDAY, 1);

    assertThat(copy).hasSize(1);
    assertThat(EnumSet.complementOf(copy(EnumSet.noneOf(DayOfWeek.class)))).hasSize(7);
  }

  @Test
  void exceptionKeepsItsCause() throws Exception {
    Exception copy = copy(new IllegalStateException("outer", new ArithmeticException("inner")));

    assertThat(copy).hasMessage("outer").hasRootCauseMessage("inner");
  }
}
