package io.tidemark.acceptance.reads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.jsontype.impl.LaissezFaireSubTypeValidator;
import io.tidemark.acceptance.Fixture;
import io.tidemark.acceptance.Region;
import io.tidemark.client.Loader;
import io.tidemark.client.Tidemark;
import io.tidemark.client.ValueCodec;
import io.tidemark.protocol.Entry;
import io.tidemark.redis.Replies;
import io.tidemark.stack.Topology;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What one instance stores, another reads back as it was, or not at all. */
class ValuesIT extends Fixture {
  private static final AtomicBoolean STRANGER_MADE = new AtomicBoolean();

  record Line(String sku, BigDecimal price, Optional<LocalDate> due) {
    public boolean isFree() {
      return price.signum() == 0;
    }
  }

  record Times(Instant instant, ZonedDateTime zoned, OffsetDateTime offset, Duration duration) {}

  record Original(int id, String name) {}

  record Added(int id, String name, int stock) {}

  record Removed(int id) {}

  record Retyped(String id, String name) {}

  record Renamed(int id, String name) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonSubTypes(@JsonSubTypes.Type(Card.class))
  interface Payment {}

  record Card(String digits) implements Payment {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
  interface Named {}

  static final class Stranger implements Named {
    Stranger() {
      STRANGER_MADE.set(true);
    }
  }

  private final Region region = Region.shared(Topology.STANDALONE);
  private final Tidemark a = instance(region);
  private final Metered metered = own(Metered.of(region.client()));
  private final Tidemark b = metered.tidemark();
  private int lastKey;

  @Test
  void valuesComeBackEqual() {
    Line line = new Line("é\u0000", new BigDecimal("1.10"), Optional.of(LocalDate.of(2020, 2, 29)));
    ZonedDateTime zoned = ZonedDateTime.parse("2020-10-25T02:30:00.123456789+01:00[Europe/Paris]");
    Times times =
        new Times(zoned.toInstant(), zoned, zoned.toOffsetDateTime(), Duration.ofNanos(1));

    travels(Stream.of(line, line).toList(), new TypeReference<List<Line>>() {});
    travels(List.of(), new TypeReference<List<Line>>() {});
    travels(Map.of(7L, List.of(1L, Long.MAX_VALUE)), new TypeReference<Map<Long, List<Long>>>() {});
    travels(Optional.of(line), new TypeReference<Optional<Line>>() {});
    travels(Optional.empty(), new TypeReference<Optional<Line>>() {});
    travels(times, new TypeReference<Times>() {});
    travels(new Card("4242"), new TypeReference<Payment>() {});
    travels(Map.of("n", 1, "s", List.of("x")), new TypeReference<Map<String, Object>>() {});
    travels("", new TypeReference<String>() {});
    travels("\"null\" 🌊", new TypeReference<String>() {});
    travels(new byte[] {0, -1}, new TypeReference<byte[]>() {});
    travels(new byte[0], new TypeReference<byte[]>() {});
    Set<String> ordered = new LinkedHashSet<>(List.of("z", "a", "m"));
    assertThat(travels(ordered, new TypeReference<Set<String>>() {}))
        .containsExactly("z", "a", "m");
  }

  private <V> V travels(V value, TypeReference<V> type) {
    a.cache(name, Integer.class, type).build().get(++lastKey, (key, load) -> value);
    V read = b.cache(name, Integer.class, type).build().getIfPresent(lastKey);
    assertThat(read).isEqualTo(value);
    return read;
  }

  @Test
  void otherVersionOfAClassIsACountedMiss() {
    alternatesWith(Added.class, new Added(1, "pen", 5));
    alternatesWith(Removed.class, new Removed(1));
    alternatesWith(Retyped.class, new Retyped("1", "pen"));
    alternatesWith(Renamed.class, new Renamed(1, "pen"));
    assertThat(metered.incidents("unreadable")).isEqualTo(4);
  }

  private <V> void alternatesWith(Class<V> type, V value) {
    var old = a.cache(name, Integer.class, Original.class).localMaxEntries(0).build();
    Original original = new Original(1, "pen");
    old.get(++lastKey, (key, load) -> original);
    assertThat(b.cache(name, Integer.class, type).build().get(lastKey, (key, load) -> value))
        .isSameAs(value);
    assertThat(old.get(lastKey, (key, load) -> original)).isSameAs(original);
  }

  @Test
  void newVersionIgnoresEntriesThatLackItsTagsAndBothAreStillInvalidated() {
    var old = cache(a);
    var next = b.cache(name, Integer.class, Integer.class).version("2").build();
    old.get(1, database.loader(tag));
    next.get(1, database.loader(tag, tag + "-new"));
    assertThat(database.reads()).isEqualTo(2);

    applied(region.publisher.invalidateKey(name, 1), a, b);
    assertThat(old.getIfPresent(1)).isNull();
    assertThat(next.getIfPresent(1)).isNull();
  }

  @Test
  void classNamedByStoredBytesIsNotInstantiated() {
    ObjectMapper lax =
        new ObjectMapper().activateDefaultTyping(LaissezFaireSubTypeValidator.instance);
    Metered jackson = own(Metered.of(region.client().objectMapper(lax)));
    jackson.tidemark().cache(name, Integer.class, Named.class).build().get(1, (key, load) -> null);
    // The client would not write this, so its own entry is given the value.
    var redis = region.link().commands();
    Entry own = Entry.decode(Replies.await(redis.get(region.entryKey(name, 1))));
    ByteBuffer json = UTF_8.encode("{\"@class\":\"" + Stranger.class.getName() + "\"}");
    Entry planted =
        new Entry(
            own.stamp(), own.targets(), own.loadedAt(), own.expiresAt(), 0, own.shape(), json);
    Replies.await(redis.set(region.entryKey(name, 1), planted.encode()));
    assertThat(b.cache(name, Integer.class, Named.class).build().getIfPresent(1)).isNull();
    assertThat(jackson.tidemark().cache(name, Integer.class, Named.class).build().getIfPresent(1))
        .isNull();
    assertThat(STRANGER_MADE).isFalse();
    assertThat(jackson.incidents("unreadable")).isEqualTo(1);
  }

  @Test
  void damagedOrForeignEntryIsAMissAndIsReplaced() {
    cache(a).getAll(keys(3), (keys, load) -> Map.of(0, -1, 1, -1, 2, -1));
    var redis = region.link().commands();
    byte[] junk = "junk".getBytes(UTF_8);
    Replies.await(redis.setrange(region.entryKey(name, 0), 30, junk));
    Replies.await(redis.set(region.entryKey(name, 1), junk));
    Replies.await(redis.del(region.entryKey(name, 2)));
    Replies.await(redis.rpush(region.entryKey(name, 2), junk));

    assertThat(cache(b).getAll(keys(3), database.bulkLoader()).values()).containsExactly(1, 1, 1);
    assertThat(metered.incidents("unreadable")).isPositive();
    assertThat(cache(a).getAll(keys(3), (keys, load) -> Map.of())).hasSize(3);
  }

  @Test
  void valueThatRedisCannotHoldIsStillReturnedKeptAndInvalidated() {
    var loose = b.cache(name, Integer.class, Object.class).maxValueBytes(100).build();
    Map<Integer, Object> values = Map.of(2, "x".repeat(101), 3, "many tags");
    String[] tags = keys(9000).stream().map(i -> tag + i).toArray(String[]::new);
    for (int key : List.of(2, 3)) {
      Loader<Integer, Object, RuntimeException> loader =
          (k, load) -> {
            load.tag(key == 3 ? tags : new String[] {tags[8999]});
            return values.get(key);
          };
      assertThat(loose.get(key, loader)).isSameAs(values.get(key));
      assertThat(loose.getIfPresent(key)).isSameAs(values.get(key));
    }
    assertThat(metered.incidents("unstorable")).isEqualTo(2);
    assertThat(region.keysContaining(marker)).isEmpty();

    applied(region.publisher.invalidateTags(tags[8999]), b);
    assertThat(keys(4)).allMatch(key -> loose.getIfPresent(key) == null);
  }

  @Test
  void oneCallersChangesReachNobodyElse() {
    var type = new TypeReference<List<String>>() {};
    var onA = a.cache(name, Integer.class, type).build();
    var onB = b.cache(name, Integer.class, type).build();
    List<String> loaded = new ArrayList<>(List.of("pen"));
    onA.get(1, (key, load) -> loaded).clear();
    loaded.clear();
    onB.getIfPresent(1).clear();

    assertThat(onA.getIfPresent(1)).containsExactly("pen");
    assertThat(onB.getIfPresent(1)).containsExactly("pen");
  }

  @Test
  void usersMapperAndCodecsAreUsed() {
    var upper =
        new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.UPPER_CAMEL_CASE);
    var json =
        own(region.client().objectMapper(upper).build()).cache(name, Integer.class, Removed.class);
    json.build().get(1, (key, load) -> new Removed(7));
    assertThat(stored(1)).contains("{\"Id\":7}");

    ValueCodec<Removed> codec =
        new ValueCodec<>() {
          @Override
          public byte[] encode(Removed value) {
            return ("id=" + value.id()).getBytes(UTF_8);
          }

          @Override
          public Removed decode(byte[] bytes) {
            return new Removed(Integer.parseInt(new String(bytes, UTF_8).substring(3)));
          }
        };
    var byCard = a.cache(name, Card.class, codec).keyCodec(Card::digits).build();
    byCard.get(new Card("2"), (key, load) -> new Removed(8));
    assertThat(stored(2)).contains("id=8");
    assertThat(b.cache(name, Integer.class, codec).build().getIfPresent(2))
        .isEqualTo(new Removed(8));
  }

  private String stored(int key) {
    return new String(
        Replies.await(region.link().commands().get(region.entryKey(name, key))), UTF_8);
  }
}
