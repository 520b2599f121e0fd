package io.tidemark.client.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSortedSet;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.YearMonth;
import java.time.format.DateTimeFormatterBuilder;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ImmutabilityTest {
  record Box(Object content) {}

  static final class Lazy extends AbstractList<String> {
    @Override
    public String get(int index) {
      throw new AssertionError("loaded");
    }

    @Override
    public int size() {
      throw new AssertionError("loaded");
    }
  }

  @Test
  void deeplyImmutableValuesAreShared() {
    assertThat(
            List.of(
                "a",
                BigDecimal.ONE,
                Instant.EPOCH,
                YearMonth.of(2020, 1),
                TimeUnit.DAYS,
                Optional.of(Map.of(1, List.of(2))),
                Collections.emptyList(),
                ImmutableList.of(1, 2),
                ImmutableSortedSet.of(1),
                ImmutableListMultimap.of(1, 2),
                LibrariesTest.MESSAGE))
        .allMatch(value -> Immutability.of(new Box(value)));
  }

  @Test
  void anythingThatCanChangeIsNot() {
    List<Object> values =
        List.of(
            new ArrayList<>(),
            new int[1],
            new AtomicInteger(),
            new DateTimeFormatterBuilder(),
            Collections.unmodifiableList(new Lazy()),
            new Lazy(),
            new ClassesTest.Base(),
            ImmutableList.of(new ArrayList<>()),
            Map.of(1, new StringBuilder()),
            LibrariesTest.MESSAGE.toBuilder());

    assertThat(values.stream().filter(v -> Immutability.of(new Box(v))).map(Object::getClass))
        .isEmpty();
  }

  @Test
  void deepGraphWithSharedPartsIsWalkedOnce() {
    Object value = "leaf";
    for (int i = 0; i < 20_000; i++) {
      value = List.of(value, value);
    }

    assertThat(Immutability.of(value)).isTrue();
  }

  @Test
  void auditComparesWithoutLoadingAnything() {
    Box one = new Box(Collections.unmodifiableList(new Lazy()));
    Box other = new Box(Collections.unmodifiableList(new Lazy()));

    assertThat(Comparison.inContent(one, other)).isNull();
    assertThat(Comparison.inContent(new Box(List.of(1)), new Box(List.of(2))))
        .isEqualTo(".content[]");
  }
}
