package io.tidemark.springtest;

import static io.tidemark.springtest.KeyEqualityTest.entry;
import static io.tidemark.springtest.KeyEqualityTest.group;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.spring.key.EntryKey;
import io.tidemark.springtest.KeyTypes.Admin;
import io.tidemark.springtest.KeyTypes.Bean;
import io.tidemark.springtest.KeyTypes.Box;
import io.tidemark.springtest.KeyTypes.ByPage;
import io.tidemark.springtest.KeyTypes.Email;
import io.tidemark.springtest.KeyTypes.Guest;
import io.tidemark.springtest.KeyTypes.Hidden;
import io.tidemark.springtest.KeyTypes.Labels;
import io.tidemark.springtest.KeyTypes.Language;
import io.tidemark.springtest.KeyTypes.Memo;
import io.tidemark.springtest.KeyTypes.NumberedSku;
import io.tidemark.springtest.KeyTypes.PlainSku;
import io.tidemark.springtest.KeyTypes.Price;
import io.tidemark.springtest.KeyTypes.Route;
import io.tidemark.springtest.KeyTypes.Size;
import io.tidemark.springtest.KeyTypes.Span;
import io.tidemark.springtest.KeyTypes.TenantList;
import io.tidemark.springtest.KeyTypes.User;
import java.math.BigDecimal;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.util.StringUtils;

class KeyPropertiesTest {
  private static final int SEEDS = 3000;

  @Test
  void equalKeysHaveOneGroup() {
    int spelledDifferently = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Object one = new Graphs(seed, 1).next(3);
      Object other = new Graphs(seed, 2).next(3);

      assertThat(one.equals(other)).as("seed %d", seed).isTrue();
      assertThat(group(one)).as("seed %d", seed).isEqualTo(group(other));
      spelledDifferently += entry(one).equals(entry(other)) ? 0 : 1;
    }
    assertThat(spelledDifferently).isGreaterThan(SEEDS / 4);
  }

  @Test
  void unequalKeysNeverShareAnEntry() {
    Map<List<Object>, Object> entries = new HashMap<>();
    for (int seed = 0; seed < 3 * SEEDS; seed++) {
      Object key = new Graphs(seed, seed).next(seed % 4);
      Object earlier = entries.putIfAbsent(entry(key), key);

      assertThat(earlier == null || earlier.equals(key)).as("seed %d", seed).isTrue();
    }
    assertThat(entries.size()).isBetween(SEEDS, 3 * SEEDS - 1);
  }

  @Test
  void ordinaryKeysHaveTheDocumentedTextAndNoWiderGroup() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Written written = ordinary(random(seed), 3);
      EntryKey key = EntryKey.of(new SimpleKey(written.value(), 1));

      assertThat(key.text()).isEqualTo("args:[" + written.json() + ",1]").isEqualTo(key.group());
    }
  }

  /** The first draws of neighbouring seeds are alike, so the seed is spread. */
  private static Random random(long seed) {
    return new Random(seed * 0x9E3779B97F4A7C15L);
  }

  private record Unhashed(Object content) {
    @Override
    public int hashCode() {
      return 0;
    }
  }

  private record Written(Object value, String json) {}

  private static Written ordinary(Random random, int depth) {
    int n = random.nextInt(100);
    if (depth == 0) {
      return List.of(
              new Written(n, "" + n),
              new Written(n / 2.0, "" + n / 2.0),
              new Written(null, "null"),
              new Written(TimeUnit.DAYS, "\"DAYS\""),
              new Written("É \"\n" + n, "\"É \\\"\\n" + n + "\""))
          .get(random.nextInt(5));
    }
    Written a = ordinary(random, random.nextInt(depth));
    Written b = ordinary(random, depth - 1);
    return switch (random.nextInt(5)) {
      case 0 -> new Written(Arrays.asList(a.value, b.value), "[" + a.json + "," + b.json + "]");
      case 1 ->
          new Written(
              new HashSet<>(Arrays.asList(a.value, b.value)),
              Stream.of(a.json, b.json).distinct().sorted().collect(joining(",", "[", "]")));
      case 2 ->
          new Written(
              Collections.singletonMap(a.value, b.value), "[[" + a.json + "," + b.json + "]]");
      case 3 -> new Written(new Box(b.value), "{\"Box\":{\"content\":" + b.json + "}}");
      default ->
          new Written(
              new Bean(b.value, n, "t"),
              "{\"Bean\":{\"filter\":%s,\"page\":%d,\"text\":\"t\"}}".formatted(b.json, n));
    };
  }

  /** One seed decides what a key means, and the other how that is spelled. */
  private static final class Graphs {
    private final Random meaning;
    private final Random spelling;

    Graphs(long meaningSeed, long spellingSeed) {
      meaning = random(meaningSeed);
      spelling = random(meaningSeed * 31 + spellingSeed + 1_000_000);
    }

    Object next(int depth) {
      if (depth == 0) {
        return leaf();
      }
      Object part = next(depth - 1);
      return switch (meaning.nextInt(11)) {
        case 0 -> new Box(part);
        case 1 -> new KeyTypes.Other.Box(part);
        case 2 -> new Bean(part, number(), word());
        case 3 -> new Hidden(part);
        case 4 -> Optional.of(part);
        case 5 -> new SimpleKey(part, leaf());
        case 6 -> either(List.of(part), new LinkedList<>(List.of(part)));
        case 7 -> new LinkedHashSet<>(shuffled(List.of(part, new Box(List.of(number(), "only")))));
        case 8 -> Map.of(word(), part);
        case 9 -> Map.entry(word(), part);
        default -> new TenantList(number(), List.of(part));
      };
    }

    private Object leaf() {
      int n = number();
      String word = word();
      return switch (meaning.nextInt(18)) {
        case 0 -> n;
        case 1 -> word;
        case 2 -> new User(n, either(null, "Ann"), either(null, (Runnable) () -> {}));
        case 3 -> either(new User(n, word, List.of(1)), new Admin(n, spelling.nextInt(3)));
        case 4 -> new Email(n, either("", " ") + anyCase(word));
        case 5 -> new Price(BigDecimal.valueOf(n).setScale(spelling.nextInt(3)), word);
        case 6 -> either(new Span(n, TimeUnit.MINUTES), new Span(60 * n, TimeUnit.SECONDS));
        case 7 -> either(new Route(n, 1), new Route(1, n));
        case 8 -> new Labels(shuffled(List.of(word, "z", either(word, "z"))));
        case 9 -> new Language(n == 0 ? either("en", null) : word);
        case 10 -> memo(word);
        case 11 -> either(new PlainSku("" + n), new NumberedSku(n));
        case 12 -> new ByPage(new Bean(either(null, 1), n, anyCase(word)));
        case 13 -> URI.create("http://" + anyCase("host") + "/" + n);
        case 14 -> ignoringCase("ci" + anyCase(word));
        case 15 -> new Size(n == 0 ? either(20, 500) : n);
        case 16 -> either(new User(n, word, null), new Guest(n, 1));
        default -> PageRequest.of(n, 2, Sort.by("p" + word));
      };
    }

    private Memo memo(String word) {
      Memo memo = new Memo(word);
      if (spelling.nextBoolean()) {
        assertThat(memo).hasToString("Memo " + word).hasSameHashCodeAs(word);
      }
      return memo;
    }

    /** The set's own hash does not ignore case, so it is held by a key whose hash is fixed. */
    private Object ignoringCase(String word) {
      Set<String> set = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      set.add(word);
      return new Unhashed(set);
    }

    private int number() {
      return meaning.nextInt(3);
    }

    private String word() {
      return List.of("", "a", "ab", "a,b", "\"", "straße").get(meaning.nextInt(6));
    }

    private String anyCase(String word) {
      return either(word, StringUtils.capitalize(word));
    }

    private <T> T either(T one, T other) {
      return spelling.nextBoolean() ? one : other;
    }

    private <T> List<T> shuffled(List<T> elements) {
      List<T> list = new ArrayList<>(elements);
      Collections.shuffle(list, spelling);
      return list;
    }
  }
}
