package io.tidemark.springtest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.spring.CacheKeys;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;

class KeysTest {
  record ByBrand(long id) {}

  record ByCategory(long id) {}

  @Test
  void theTextIsAsDocumented() {
    assertThat(CacheKeys.toText(42L)).isEqualTo("42");
    assertThat(CacheKeys.toText("[a]")).isEqualTo("[a]");
    assertThat(CacheKeys.toText(TimeUnit.DAYS)).isEqualTo("DAYS");
    assertThat(CacheKeys.toText(LocalDate.of(2020, 1, 31))).isEqualTo("2020-01-31");
    assertThat(CacheKeys.toText(new SimpleKey("d\"e", 42, null, true)))
        .isEqualTo("args:[\"d\\\"e\",42,null,true]");
    assertThat(CacheKeys.toText(SimpleKey.EMPTY)).isEqualTo("args:[]");
    assertThat(CacheKeys.toText(Set.of("b", "a"))).isEqualTo("json:[\"a\",\"b\"]");
    assertThat(CacheKeys.toText(Map.of("b", 2, "a", 1))).isEqualTo("json:[[\"a\",1],[\"b\",2]]");
    assertThat(CacheKeys.toText(new Catalog.Query("tea", 3)))
        .isEqualTo("json:{\"Query\":{\"page\":3,\"text\":\"tea\"}}");
    assertThat(
            CacheKeys.toText(
                List.of(TimeZone.getTimeZone("UTC"), StandardCharsets.UTF_8, new File("a"))))
        .isEqualTo("json:[\"UTC\",\"UTF-8\",\"a\"]");
    assertThat(CacheKeys.toText("x".repeat(9000))).matches("sha256:[0-9a-f]{64}");
  }

  @Test
  void differentKeysHaveDifferentTexts() {
    Stream<Object> keys =
        Stream.of(
            SimpleKey.EMPTY,
            List.of(),
            "args:[]",
            "json:[]",
            "json:\"args:[]\"",
            new SimpleKey("a,b", "c"),
            new SimpleKey("a", "b,c"),
            new SimpleKey("a", null),
            new SimpleKey("a", "null"),
            new SimpleKey(1, 2),
            new SimpleKey("1", "2"),
            new SimpleKey(new int[] {1, 2}),
            List.of(1, 2),
            new ByBrand(1),
            new ByCategory(1),
            PageRequest.of(0, 5),
            PageRequest.of(0, 5, Sort.by("name")),
            PageRequest.of(0, 5, Sort.by("name").descending()),
            "x".repeat(9000),
            "x".repeat(9001),
            CacheKeys.toText("x".repeat(9000)));

    assertThat(keys.map(CacheKeys::toText)).doesNotHaveDuplicates();
  }

  @Test
  void aKeyWithNoStableTextIsRefused() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);

    assertThatThrownBy(() -> CacheKeys.toText(List.of(new Object())))
        .hasMessageContaining("java.lang.Object has no stable text");
    assertThatThrownBy(() -> CacheKeys.toText(cycle)).hasMessageContaining("refers to itself");
  }
}
