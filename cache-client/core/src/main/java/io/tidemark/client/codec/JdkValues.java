package io.tidemark.client.codec;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The JDK's classes that any codec may read: values and containers, whose hooks only hold data. */
final class JdkValues {
  private static final List<Class<?>> PRIMITIVES =
      List.of(
          boolean.class,
          byte.class,
          char.class,
          short.class,
          int.class,
          long.class,
          float.class,
          double.class,
          void.class);

  /** Each line is a package and its classes. Many are private, so they are given by name. */
  private static final String NAMES =
      """
      java.io Serializable File
      java.lang String StringBuilder StringBuffer Boolean Character Byte Short Integer Long Float
      java.lang Double Class Comparable CharSequence String$CaseInsensitiveComparator
      java.math BigDecimal BigInteger MathContext RoundingMode
      java.net URI
      java.sql Date Time Timestamp
      java.time Ser DayOfWeek Month Instant Duration LocalDate LocalTime LocalDateTime
      java.time OffsetDateTime ZonedDateTime
      java.time.temporal ChronoUnit
      java.util Collection List Set Map Map$Entry Optional UUID Locale BitSet CollSer ArrayDeque
      java.util ArrayList Arrays$ArrayList LinkedList Stack PriorityQueue LinkedHashSet TreeSet
      java.util LinkedHashMap TreeMap IdentityHashMap Properties EnumMap EnumSet$SerializationProxy
      java.util AbstractMap$SimpleEntry AbstractMap$SimpleImmutableEntry GregorianCalendar
      java.util SimpleTimeZone Comparators$NaturalOrderComparator Comparators$NullComparator
      java.util.concurrent TimeUnit CopyOnWriteArrayList CopyOnWriteArraySet ConcurrentSkipListMap
      java.util.concurrent ConcurrentSkipListSet ConcurrentLinkedQueue ConcurrentHashMap$KeySetView
      java.util.concurrent.atomic AtomicBoolean AtomicInteger AtomicLong AtomicReference
      java.util.regex Pattern
      sun.util.calendar ZoneInfo
      """;

  private JdkValues() {}

  static List<Class<?>> classes() {
    List<Class<?>> classes = new ArrayList<>(PRIMITIVES);
    for (String line : NAMES.lines().toList()) {
      String[] words = line.split(" ", -1);
      for (int i = 1; i < words.length; i++) {
        Reachable.find(words[0] + '.' + words[i], ClassLoader.getPlatformClassLoader())
            .ifPresent(classes::add);
      }
    }
    for (Class<?> nested : Collections.class.getDeclaredClasses()) {
      Stream.concat(Stream.of(nested), Stream.of(nested.getDeclaredClasses()))
          .filter(Classes::isSerializable)
          .forEach(classes::add);
    }
    return classes;
  }
}
