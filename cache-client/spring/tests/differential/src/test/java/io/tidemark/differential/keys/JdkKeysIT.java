package io.tidemark.differential.keys;

import static io.tidemark.differential.keys.KeyCase.identity;

import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Source;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** The JDK's values and collections as keys. */
class JdkKeysIT extends Differential {
  @Test
  void anEmptyStringAndABlankOne() {
    KeyCase.of(Methods.class, Methods::byString, Methods::evictString)
        .keys(() -> "", () -> " ")
        .worksAsOnRedis();
  }

  @Test
  void stringsOfTenThousandCharacters() {
    KeyCase.of(Methods.class, Methods::byLongString, Methods::evictLongString)
        .keys(() -> "x".repeat(10_000) + 1, () -> "x".repeat(10_000) + 2)
        .worksAsOnRedis();
  }

  @Test
  void stringsWithLoneSurrogates() {
    KeyCase.of(Methods.class, Methods::bySurrogate, Methods::evictSurrogate)
        .keys(() -> "\uD83C", () -> "\uD83D")
        .worksAsUncached();
  }

  @Test
  void aNullAndItsName() {
    KeyCase.of(Methods.class, Methods::byNullable, Methods::evictNullable)
        .keys(() -> null, () -> "null")
        .worksAsOnRedis();
  }

  @Test
  void longs() {
    KeyCase.of(Methods.class, Methods::byLong, Methods::evictLong)
        .keys(() -> 42L, () -> -42L)
        .worksAsOnRedis();
  }

  @Test
  void uuids() {
    KeyCase.of(Methods.class, Methods::byUuid, Methods::evictUuid)
        .keys(() -> new UUID(1, 1), () -> new UUID(1, 2))
        .worksAsOnRedis();
  }

  @Test
  void enums() {
    KeyCase.of(Methods.class, Methods::byEnum, Methods::evictEnum)
        .keys(() -> DayOfWeek.MONDAY, () -> DayOfWeek.FRIDAY)
        .worksAsOnRedis();
  }

  @Test
  void decimalsThatDifferInScale() {
    KeyCase.of(Methods.class, Methods::byDecimal, Methods::evictDecimal)
        .keys(() -> new BigDecimal("1.0"), () -> new BigDecimal("1.00"))
        .worksAsOnRedis();
  }

  @Test
  void oneInstantInTwoZones() {
    KeyCase.of(Methods.class, Methods::byZonedTime, Methods::evictZonedTime)
        .keys(
            () -> Instant.EPOCH.atZone(ZoneId.of("Europe/Paris")),
            () -> Instant.EPOCH.atZone(ZoneId.of("Europe/Berlin")))
        .worksAsUncached();
  }

  @Test
  void datesAMillisecondApart() {
    KeyCase.of(Methods.class, Methods::byDate, Methods::evictDate)
        .keys(() -> new Date(1), () -> new Date(2))
        .worksAsUncached();
  }

  @Test
  void locales() {
    KeyCase.of(Methods.class, Methods::byLocale, Methods::evictLocale)
        .keys(() -> Locale.UK, () -> Locale.US)
        .worksAsOnRedis();
  }

  @Test
  void uris() {
    KeyCase.of(Methods.class, Methods::byUri, Methods::evictUri)
        .keys(() -> URI.create("/tea?page=1"), () -> URI.create("/tea?page=2"))
        .worksAsOnRedis();
  }

  @Test
  void paths() {
    KeyCase.of(Methods.class, Methods::byPath, Methods::evictPath)
        .keys(() -> Path.of("tea", "green"), () -> Path.of("tea", "black"))
        .worksAsOnRedis();
  }

  @Test
  void classes() {
    KeyCase.of(Methods.class, Methods::byClass, Methods::evictClass)
        .keys(() -> Date.class, () -> java.sql.Date.class)
        .worksAsOnRedis();
  }

  @Test
  void optionals() {
    KeyCase.of(Methods.class, Methods::byOptional, Methods::evictOptional)
        .keys(() -> Optional.of("tea"), () -> Optional.empty())
        .worksAsOnRedis();
  }

  @Test
  void byteArrays() {
    KeyCase.of(Methods.class, Methods::byBytes, Methods::evictBytes)
        .keys(() -> new byte[] {1, 2}, () -> new byte[] {1, 3})
        .worksAsOnRedis();
  }

  @Test
  void listsOfDifferentClasses() {
    KeyCase.of(Methods.class, Methods::byList, Methods::evictList)
        .keys(() -> List.of(1L, 2L), () -> List.of(2L, 1L))
        .evictWith(() -> new LinkedList<>(List.of(1L, 2L)))
        .worksAsOnRedis();
  }

  @Test
  void listsWhoseElementsJoinToTheSameText() {
    KeyCase.of(Methods.class, Methods::byJoinedList, Methods::evictJoinedList)
        .keys(() -> List.of("a,b"), () -> List.of("a", "b"))
        .worksAsUncached();
  }

  @Test
  void setsInDifferentOrders() {
    KeyCase.of(Methods.class, Methods::bySet, Methods::evictSet)
        .keys(() -> setOf("a", "b"), () -> setOf("a", "c"))
        .evictWith(() -> setOf("b", "a"))
        .worksAsUncached();
  }

  @Test
  void mapsInDifferentOrders() {
    KeyCase.of(Methods.class, Methods::byMap, Methods::evictMap)
        .keys(() -> mapOf("a", "b"), () -> mapOf("a", "c"))
        .evictWith(() -> mapOf("b", "a"))
        .worksAsUncached();
  }

  @Service
  static class Methods {
    @Autowired private Source source;

    @Cacheable("byString")
    public String byString(String key) {
      return source.read(identity(key));
    }

    @CacheEvict("byString")
    public void evictString(String key) {}

    @Cacheable("byLongString")
    public String byLongString(String key) {
      return source.read(identity(key));
    }

    @CacheEvict("byLongString")
    public void evictLongString(String key) {}

    @Cacheable("bySurrogate")
    public String bySurrogate(String key) {
      return source.read(identity(key));
    }

    @CacheEvict("bySurrogate")
    public void evictSurrogate(String key) {}

    @Cacheable("byNullable")
    public String byNullable(String key) {
      return source.read(identity(key));
    }

    @CacheEvict("byNullable")
    public void evictNullable(String key) {}

    @Cacheable("byLong")
    public String byLong(long key) {
      return source.read(identity(key));
    }

    @CacheEvict("byLong")
    public void evictLong(long key) {}

    @Cacheable("byUuid")
    public String byUuid(UUID key) {
      return source.read(identity(key));
    }

    @CacheEvict("byUuid")
    public void evictUuid(UUID key) {}

    @Cacheable("byEnum")
    public String byEnum(DayOfWeek key) {
      return source.read(identity(key));
    }

    @CacheEvict("byEnum")
    public void evictEnum(DayOfWeek key) {}

    @Cacheable("byDecimal")
    public String byDecimal(BigDecimal key) {
      return source.read(identity(key));
    }

    @CacheEvict("byDecimal")
    public void evictDecimal(BigDecimal key) {}

    @Cacheable("byZonedTime")
    public String byZonedTime(ZonedDateTime key) {
      return source.read(identity(key));
    }

    @CacheEvict("byZonedTime")
    public void evictZonedTime(ZonedDateTime key) {}

    @Cacheable("byDate")
    public String byDate(Date key) {
      return source.read(identity(key));
    }

    @CacheEvict("byDate")
    public void evictDate(Date key) {}

    @Cacheable("byLocale")
    public String byLocale(Locale key) {
      return source.read(identity(key));
    }

    @CacheEvict("byLocale")
    public void evictLocale(Locale key) {}

    @Cacheable("byUri")
    public String byUri(URI key) {
      return source.read(identity(key));
    }

    @CacheEvict("byUri")
    public void evictUri(URI key) {}

    @Cacheable("byPath")
    public String byPath(Path key) {
      return source.read(identity(key));
    }

    @CacheEvict("byPath")
    public void evictPath(Path key) {}

    @Cacheable("byClass")
    public String byClass(Class<?> key) {
      return source.read(identity(key));
    }

    @CacheEvict("byClass")
    public void evictClass(Class<?> key) {}

    @Cacheable("byOptional")
    public String byOptional(Optional<String> key) {
      return source.read(identity(key));
    }

    @CacheEvict("byOptional")
    public void evictOptional(Optional<String> key) {}

    @Cacheable("byBytes")
    public String byBytes(byte[] key) {
      return source.read(identity(key));
    }

    @CacheEvict("byBytes")
    public void evictBytes(byte[] key) {}

    @Cacheable("byList")
    public String byList(List<Long> key) {
      return source.read(identity(key));
    }

    @CacheEvict("byList")
    public void evictList(List<Long> key) {}

    @Cacheable("byJoinedList")
    public String byJoinedList(List<String> key) {
      return source.read(identity(key));
    }

    @CacheEvict("byJoinedList")
    public void evictJoinedList(List<String> key) {}

    @Cacheable("bySet")
    public String bySet(Set<String> key) {
      return source.read(identity(key));
    }

    @CacheEvict("bySet")
    public void evictSet(Set<String> key) {}

    @Cacheable("byMap")
    public String byMap(Map<String, Integer> key) {
      return source.read(identity(key));
    }

    @CacheEvict("byMap")
    public void evictMap(Map<String, Integer> key) {}
  }

  private static Set<String> setOf(String... elements) {
    return new LinkedHashSet<>(List.of(elements));
  }

  private static Map<String, Integer> mapOf(String first, String second) {
    Map<String, Integer> map = new LinkedHashMap<>();
    map.put(first, first.length());
    map.put(second, second.length());
    return map;
  }
}
