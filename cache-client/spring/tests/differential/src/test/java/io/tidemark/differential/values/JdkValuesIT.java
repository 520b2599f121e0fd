package io.tidemark.differential.values;

import static io.tidemark.differential.values.ValueCase.all;

import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Source;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** The JDK's own values. */
class JdkValuesIT extends Differential {
  @Test
  void aStringWithALoneSurrogate() {
    ValueCase.of(Methods.class, Methods::text)
        .look(text -> text.chars().boxed().toList())
        .isSharedAsOnRedis();
  }

  @Test
  void aPrimitiveLong() {
    ValueCase.of(Methods.class, Methods::count).isSharedAsOnRedis();
  }

  @Test
  void numbersDeclaredAsObjectKeepTheirTypes() {
    ValueCase.of(Methods.class, Methods::numbers)
        .look(list -> list.stream().map(Object::getClass).toList())
        .change(List::clear)
        .isSharedAsOnRedis();
  }

  @Test
  void doublesThatAreNotOrdinaryNumbers() {
    ValueCase.of(Methods.class, Methods::doubles).change(array -> array[0] = 1).isSharedAsOnRedis();
  }

  @Test
  void aBigDecimalKeepsItsScale() {
    ValueCase.of(Methods.class, Methods::price)
        .look(price -> all(price, price.scale()))
        .isSharedAsOnRedis();
  }

  @Test
  void bytes() {
    ValueCase.of(Methods.class, Methods::bytes).change(array -> array[0]++).isSharedAsOnRedis();
  }

  @Test
  void anArrayOfArrays() {
    ValueCase.of(Methods.class, Methods::grid).change(grid -> grid[0][0]++).isSharedAsOnRedis();
  }

  @Test
  void anArrayKeepsItsComponentType() {
    ValueCase.of(Methods.class, Methods::names).change(array -> array[0] = 1).isSharedAsOnRedis();
  }

  @Test
  void anEnumConstantWithABody() {
    ValueCase.of(Methods.class, Methods::size).look(size -> size == Size.LARGE).isSharedAsOnRedis();
  }

  @Test
  void aZonedTimeInTheRepeatedHour() {
    ValueCase.of(Methods.class, Methods::repeatedHour)
        .look(time -> all(time, time.toInstant()))
        .isSharedAsOnRedis();
  }

  @Test
  void anOffsetTimeKeepsItsOffsetAndNanoseconds() {
    ValueCase.of(Methods.class, Methods::offsetTime).isSharedAsOnRedis();
  }

  @Test
  void aDateIsCopied() {
    ValueCase.of(Methods.class, Methods::date)
        .look(Date::getTime)
        .change(date -> date.setTime(0))
        .isSharedAsOnRedis();
  }

  @Test
  void aSqlTimestampDeclaredAsDate() {
    ValueCase.of(Methods.class, Methods::timestamp)
        .look(date -> ((Timestamp) date).getNanos())
        .change(date -> date.setTime(0))
        .isSharedAsOnRedis();
  }

  @Test
  void aCalendarKeepsItsZone() {
    ValueCase.of(Methods.class, Methods::calendar)
        .look(day -> all(day.getTimeZone().getID(), day.get(Calendar.HOUR_OF_DAY)))
        .change(day -> day.add(Calendar.HOUR, 1))
        .isSharedAsOnRedis();
  }

  @Test
  void smallValueTypes() {
    ValueCase.of(Methods.class, Methods::smallValues)
        .look(list -> all(list, list.stream().map(Object::getClass).toList()))
        .isSharedAsOnRedis();
  }

  @Test
  void aPatternKeepsItsFlags() {
    ValueCase.of(Methods.class, Methods::pattern)
        .look(pattern -> pattern.matcher("TEA").matches())
        .isSharedAsOnRedis();
  }

  @Test
  void aBitSet() {
    ValueCase.of(Methods.class, Methods::bits).change(BitSet::clear).isSharedAsOnRedis();
  }

  @Test
  void anAtomicLong() {
    ValueCase.of(Methods.class, Methods::counter)
        .change(AtomicLong::incrementAndGet)
        .isSharedAsOnRedis();
  }

  @Test
  void aStringBuilderDeclaredAsCharSequence() {
    ValueCase.of(Methods.class, Methods::builder)
        .change(text -> ((StringBuilder) text).append("!"))
        .isSharedAsOnRedis();
  }

  @Test
  void anOptionalOfAList() {
    ValueCase.of(Methods.class, Methods::optional)
        .look(found -> found.orElseThrow().get(0) + 1)
        .change(found -> found.orElseThrow().clear())
        .isSharedAsOnRedis();
  }

  @Test
  void anEmptyOptional() {
    ValueCase.of(Methods.class, Methods::empty).isSharedAsOnRedis();
  }

  @Test
  void aNull() {
    ValueCase.of(Methods.class, Methods::nothing).isSharedAsOnRedis();
  }

  @Test
  void anOptionalInt() {
    ValueCase.of(Methods.class, Methods::optionalInt).isFaithfulOrUncached();
  }

  @Test
  void aStreamCanBeReadByEveryCaller() {
    ValueCase.of(Methods.class, Methods::stream).look(Stream::toList).isFaithfulOrUncached();
  }

  @Service
  static class Methods {
    @Autowired private Source source;

    @Cacheable("text")
    public String text(int id) {
      return source.loaded("tea \uD83C \0 \u00e9" + id);
    }

    @Cacheable("count")
    public long count(int id) {
      return source.loaded((long) id);
    }

    @Cacheable("numbers")
    public List<Object> numbers(int id) {
      return source.loaded(
          new ArrayList<Object>(
              List.of(id, 1L, (short) 1, (byte) 1, 1f, 1d, '1', "1", BigInteger.ONE)));
    }

    @Cacheable("doubles")
    public double[] doubles(int id) {
      return source.loaded(
          new double[] {Double.NaN, -0.0, Double.NEGATIVE_INFINITY, Double.MIN_VALUE});
    }

    @Cacheable("price")
    public BigDecimal price(int id) {
      return source.loaded(new BigDecimal("1200.500"));
    }

    @Cacheable("bytes")
    public byte[] bytes(int id) {
      return source.loaded(new byte[] {-1, 0, (byte) id});
    }

    @Cacheable("grid")
    public int[][] grid(int id) {
      return source.loaded(new int[][] {{id}, null, {}});
    }

    @Cacheable("names")
    public Object[] names(int id) {
      return source.loaded(new String[] {"tea", null});
    }

    @Cacheable("size")
    public Size size(int id) {
      return source.loaded(Size.LARGE);
    }

    @Cacheable("repeatedHour")
    public ZonedDateTime repeatedHour(int id) {
      return source.loaded(
          ZonedDateTime.parse("2026-10-25T02:30+01:00[Europe/Berlin]").withLaterOffsetAtOverlap());
    }

    @Cacheable("offsetTime")
    public OffsetDateTime offsetTime(int id) {
      return source.loaded(OffsetDateTime.parse("2026-01-31T10:00:00.123456789+05:30"));
    }

    @Cacheable("date")
    public Date date(int id) {
      return source.loaded(new Date(1_000_000L * id));
    }

    @Cacheable("timestamp")
    public Date timestamp(int id) {
      return source.loaded(Timestamp.valueOf("2026-01-31 10:00:00.123456789"));
    }

    @Cacheable("calendar")
    public Calendar calendar(int id) {
      return source.loaded(
          GregorianCalendar.from(ZonedDateTime.parse("2026-01-31T10:00+09:00[Asia/Tokyo]")));
    }

    @Cacheable("smallValues")
    public List<Serializable> smallValues(int id) {
      return source.loaded(
          List.<Serializable>of(
              new UUID(1, id),
              Locale.forLanguageTag("sr-Latn-RS"),
              Currency.getInstance("EUR"),
              URI.create("urn:tea"),
              Period.ofMonths(14),
              Duration.ofNanos(1),
              YearMonth.of(2026, 1),
              ZoneId.of("Asia/Tokyo")));
    }

    @Cacheable("pattern")
    public Pattern pattern(int id) {
      return source.loaded(Pattern.compile("tea", Pattern.CASE_INSENSITIVE));
    }

    @Cacheable("bits")
    public BitSet bits(int id) {
      return source.loaded(BitSet.valueOf(new long[] {id}));
    }

    @Cacheable("counter")
    public AtomicLong counter(int id) {
      return source.loaded(new AtomicLong(id));
    }

    @Cacheable("builder")
    public CharSequence builder(int id) {
      return source.loaded(new StringBuilder("tea"));
    }

    @Cacheable("optional")
    public Optional<List<Long>> optional(int id) {
      return source.loaded(Optional.<List<Long>>of(new ArrayList<>(List.of(1L))));
    }

    @Cacheable("empty")
    public Optional<String> empty(int id) {
      return source.loaded(Optional.<String>empty());
    }

    @Cacheable("nothing")
    public String nothing(int id) {
      return source.loaded(null);
    }

    @Cacheable("optionalInt")
    public OptionalInt optionalInt(int id) {
      return source.loaded(OptionalInt.of(id));
    }

    @Cacheable("stream")
    public Stream<Integer> stream(int id) {
      return source.loaded(Stream.of(id));
    }
  }

  enum Size {
    SMALL,
    LARGE {
      @Override
      public String toString() {
        return "large";
      }
    }
  }
}
