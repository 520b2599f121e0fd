package io.tidemark.springtest;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.Target;
import io.tidemark.spring.key.EntryKey;
import io.tidemark.springtest.KeyTypes.Admin;
import io.tidemark.springtest.KeyTypes.Bean;
import io.tidemark.springtest.KeyTypes.Box;
import io.tidemark.springtest.KeyTypes.Broken;
import io.tidemark.springtest.KeyTypes.ByPage;
import io.tidemark.springtest.KeyTypes.Email;
import io.tidemark.springtest.KeyTypes.Hidden;
import io.tidemark.springtest.KeyTypes.Memo;
import io.tidemark.springtest.KeyTypes.Prehashed;
import io.tidemark.springtest.KeyTypes.Printed;
import io.tidemark.springtest.KeyTypes.Span;
import io.tidemark.springtest.KeyTypes.User;
import java.math.MathContext;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SimpleTimeZone;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;
import org.junit.jupiter.api.Test;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.util.LinkedMultiValueMap;

class KeyEqualityTest {
  private static final Runnable LAMBDA = () -> {};

  /** What tells one entry from another. */
  static List<Object> entry(Object key) {
    EntryKey named = EntryKey.of(key);
    assertThat(named.text()).as(named::advice).isNotNull();
    return List.of(named.text(), named.fingerprint());
  }

  static String group(Object key) {
    EntryKey named = EntryKey.of(key);
    assertThat(named.group()).as(named::advice).isNotNull();
    return named.group();
  }

  @Test
  void anOrdinaryKeyIsItsOwnGroup() {
    Stream.of(
            42L,
            "json:x",
            LocalDate.of(2020, 1, 31),
            new Date(5),
            URI.create("https://user@example.org:8/A%2F?b#c"),
            new SimpleKey("de", UUID.randomUUID(), null, new int[] {1}),
            new Box(Map.of("a", Set.of(1, 2))),
            new Bean(null, 0, null),
            new Bean(new Bean(List.of("b", "a"), 1, ""), 1, "Tea"),
            new Hidden(List.of(1)),
            new Memo("tea"),
            PageRequest.of(0, 5),
            PageRequest.of(5, 5, Sort.by("name").descending().and(Sort.by("id"))),
            new LinkedMultiValueMap<>(Map.of("a", List.of(1))),
            LongStream.range(0, 300_000).boxed().toList())
        .map(EntryKey::of)
        .forEach(
            key -> {
              assertThat(key.group()).isNotNull().isEqualTo(key.text());
              assertThat(key.advice()).isNull();
            });
  }

  @Test
  void singleValuesWithOneTextAreOneKey() {
    assertThat(Stream.of(42, 42L, "42", (short) 42).map(KeyEqualityTest::entry))
        .containsOnly(List.of("42", 0L));
    assertThat(entry(TimeUnit.DAYS)).isEqualTo(entry("DAYS"));
    assertThat(entry(new SimpleKey(1, "a"))).isEqualTo(entry(new SimpleKey((short) 1, 'a')));
  }

  @Test
  void theFingerprintSeparatesKeysThatHaveOneText() {
    List<List<Object>> pairs =
        List.of(
            List.of(new Box(1), new KeyTypes.Other.Box(1)),
            List.of(Set.of(1), List.of(1)),
            List.of(Map.of(1, 2), Set.of(List.of(1, 2))),
            List.of(List.of(Set.of(), List.of()), List.of(List.of(), Set.of())),
            List.of(new Box(Optional.empty()), new Box(null)),
            List.of(new LinkedHashSet<>(List.of(1, 2)), new LinkedHashSet<>(List.of(2, 1))),
            List.of(new java.sql.Date(1000), new java.sql.Date(2000)),
            List.of(new SimpleTimeZone(0, "here"), new SimpleTimeZone(1000, "here")),
            List.of(Pattern.compile("a"), Pattern.compile("a", Pattern.CASE_INSENSITIVE)));
    for (List<Object> pair : pairs) {
      assertThat(entry(pair.get(0)).get(0)).isEqualTo(entry(pair.get(1)).get(0));
      assertThat(entry(pair.get(0))).isNotEqualTo(entry(pair.get(1)));
    }
  }

  @Test
  void theFingerprintIsTheSameInEveryJvm() {
    assertThat(EntryKey.of(new Box(Set.of(TimeUnit.DAYS, TimeUnit.HOURS))).fingerprint())
        .isEqualTo(1668704196833486355L);
  }

  @Test
  void anObjectThatIsEqualByIdIsEvictedAfterItChanges() {
    User user = new User(1, "Ann", null);
    List<Object> entry = entry(user);
    String group = group(user);

    user.name = "Bea";

    assertThat(entry(user)).isNotEqualTo(entry);
    assertThat(group(user)).isEqualTo(group).isEqualTo(group(new Admin(1, 9)));
    assertThat(group(new User(2, "Ann", null))).isNotEqualTo(group);
    assertThat(EntryKey.of(user).advice()).isNull();
  }

  @Test
  void anEvictionIsNoWiderThanItMustBe() {
    assertThat(group(new Email(1, "A@b"))).isNotEqualTo(group(new Email(2, "A@b")));
    assertThat(group(new ByPage(new Bean(null, 1, "a"))))
        .isNotEqualTo(group(new ByPage(new Bean(null, 2, "a"))));
    assertThat(group(new SimpleKey(1, new Span(1, TimeUnit.DAYS)))).isEqualTo("args:[1,*]");
  }

  @Test
  void aWideEvictionHasAdviceWithoutTheKeysData() {
    assertThat(EntryKey.of(List.of(new Email(1, "secret"))).advice())
        .contains(Email.class.getName(), "also evicts unequal keys", "key = ")
        .doesNotContain("secret");
  }

  @Test
  void aClassWithNoEqualsIsEvictedByItsToString() {
    assertThat(entry(new Printed(1, "a"))).isNotEqualTo(entry(new Printed(1, "b")));
    assertThat(group(new Printed(1, "a")))
        .isEqualTo(group(new Printed(1, "b")))
        .isNotEqualTo(group(new Printed(2, "a")));
  }

  @Test
  void memoisingDoesNotMoveAnEntry() {
    Memo memo = new Memo("tea");
    List<Object> entry = entry(memo);

    assertThat(memo).hasToString("Memo tea").hasSameHashCodeAs("tea");

    assertThat(entry(memo)).isEqualTo(entry);
    assertThat(group(memo)).isEqualTo("json:{\"Memo\":{\"name\":\"tea\"}}");
    assertThat(group(new Prehashed("tea", 1))).isEqualTo(group(new Prehashed("tea", 2)));
  }

  @Test
  void aPartWithNoTextIsLeftOutOnlyIfEqualityIgnoresIt() {
    User cyclic = new User(1, "Ann", null);
    cyclic.extra = cyclic;

    assertThat(entry(new User(1, "Ann", LAMBDA)))
        .isEqualTo(entry(cyclic))
        .contains("json:{\"User\":{\"id\":1,\"name\":\"Ann\"}}");
    for (Object key :
        List.of(
            new Hidden(LAMBDA), new Box(LAMBDA), new Bean(LAMBDA, 0, ""), new Printed(1, LAMBDA))) {
      assertThat(EntryKey.of(key).text()).isNull();
      assertThat(EntryKey.of(key).advice()).contains("has no stable text", "not cached");
    }
  }

  @Test
  void aKeyWhoseEqualsThrowsIsNotCached() {
    EntryKey key = EntryKey.of(new Broken(() -> "secret"));

    assertThat(key.text()).isNull();
    assertThat(key.advice()).contains("not cached").doesNotContain("secret");
  }

  @Test
  void theWorkOnAKeyIsBounded() {
    Object wide = List.of();
    for (int i = 0; i < 15; i++) {
      wide = Collections.nCopies(10, wide);
    }
    EntryKey key = EntryKey.of(wide);

    assertThat(key.text()).isNull();
    assertThat(key.group()).isNull();
    assertThat(key.advice()).contains("steps", "clears the whole cache");
  }

  @Test
  void theJdksValuesAreKeys() throws Exception {
    List<Object> keys = new ArrayList<>();
    for (int i = 1; i <= 2; i++) {
      InetAddress address = InetAddress.getByAddress(new byte[] {127, 0, 0, (byte) i});
      Collections.addAll(
          keys,
          address,
          new InetSocketAddress(address, 80),
          Pattern.compile("a" + i),
          GregorianCalendar.from(Instant.ofEpochMilli(i).atZone(ZoneOffset.UTC)),
          BitSet.valueOf(new long[] {i}),
          Map.entry("a", i),
          OptionalInt.of(i),
          new MathContext(i),
          ByteBuffer.wrap(new byte[] {(byte) i}));
    }

    assertThat(keys.stream().map(KeyEqualityTest::entry)).doesNotHaveDuplicates();
    assertThat(keys.stream().map(KeyEqualityTest::group)).doesNotHaveDuplicates();
  }

  @Test
  void equalJdkValuesWithDifferentTextsHaveOneGroup() throws Exception {
    byte[] loopback = {127, 0, 0, 1};
    List<List<Object>> pairs =
        List.of(
            List.of(URI.create("HTTP://Example.org/%2f"), URI.create("http://example.org/%2F")),
            List.of(new Date(5), new Timestamp(5)),
            List.of(InetAddress.getByAddress("a", loopback), InetAddress.getByAddress(loopback)),
            List.of(new X500Principal("CN=Ann"), new X500Principal("cn=ann")));
    for (List<Object> pair : pairs) {
      assertThat(pair.get(0).equals(pair.get(1))).isTrue();
      assertThat(entry(pair.get(0))).isNotEqualTo(entry(pair.get(1)));
      assertThat(group(pair.get(0))).isEqualTo(group(pair.get(1)));
    }
  }

  @Test
  void halfASurrogatePairIsEscaped() {
    List<String> strings =
        List.of("\uD83D", "\uDE00", "\uDE00\uD83D", "?", "\\uD83D", "json:\"\\uD83D\"", "😀");
    List<String> texts =
        strings.stream()
            .flatMap(s -> Stream.of(s, new SimpleKey(s, 1), Arrays.asList(s), "x".repeat(9000) + s))
            .map(key -> new Target.Key("cache", EntryKey.of(key).text()).key())
            .toList();

    assertThat(texts).doesNotHaveDuplicates().contains("json:\"\\uD83D\"", "😀");
  }
}
