package io.tidemark.spring.key;

import java.io.File;
import java.lang.reflect.Method;
import java.math.MathContext;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Collection;
import java.util.Currency;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.SimpleTimeZone;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A value that is written as one string or number.
 *
 * @param detail what the text leaves out, for the fingerprint; empty if nothing
 * @param group the text that equal values share; null if none is known
 */
@SuppressWarnings("JavaUtilDate") // Applications have such keys.
record Single(String text, String detail, @Nullable String group) {
  private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");

  /** JDK types whose {@code toString} says exactly what their equality does. */
  private static final List<Class<?>> PRINTABLE =
      List.of(
          CharSequence.class,
          Currency.class,
          File.class,
          Charset.class,
          Method.class,
          BitSet.class,
          OptionalInt.class,
          OptionalLong.class,
          OptionalDouble.class,
          MathContext.class,
          AtomicBoolean.class,
          StringJoiner.class);

  /** Null if the value has parts, or has no text. */
  static @Nullable Single of(Object value) {
    if (value instanceof String text) {
      return new Single(text, "", text);
    }
    if (value instanceof Long || value instanceof Integer || value instanceof Boolean) {
      String text = value.toString();
      return new Single(text, "", text);
    }
    if (value instanceof Enum<?> constant) {
      return new Single(constant.name(), "", constant.name());
    }
    if (value instanceof TimeZone zone) {
      return exact(zone, zone.getID(), rules(zone));
    }
    if (value instanceof Date date) {
      // A Date equals a Timestamp or a java.sql.Date of the same millisecond.
      String instant = Instant.ofEpochMilli(date.getTime()).toString();
      String text = date.getClass() == Date.class ? instant : date.toString();
      return new Single(text, date.getClass().getName() + instant, instant);
    }
    boolean hasParts =
        !KeyClass.isPlatform(value.getClass())
            || value.getClass().isArray()
            || value instanceof Collection
            || value instanceof Map
            || value instanceof Map.Entry
            || value instanceof Optional;
    return hasParts ? null : ofPlatform(value);
  }

  /** Writes the text or the group of a value as JSON. */
  static String json(Object value, String text) {
    return value instanceof Number || value instanceof Boolean ? text : KeyText.quote(text);
  }

  private static @Nullable Single ofPlatform(Object value) {
    if (value instanceof Number
        || value instanceof UUID
        || value instanceof Character
        || value instanceof TemporalAccessor
        || value instanceof TemporalAmount
        || value instanceof ZoneId) {
      String text = value.toString();
      return new Single(text, "", text);
    }
    if (value instanceof Class<?> type) {
      return exact(type, type.getName(), "");
    }
    if (value instanceof Locale locale) {
      return exact(locale, locale.toString(), locale.toLanguageTag() + locale.getVariant());
    }
    if (value instanceof Path path) {
      boolean local = path.getFileSystem().equals(FileSystems.getDefault());
      return exact(path, path.toString(), local ? "" : path.toUri().toString());
    }
    if (value instanceof Pattern pattern) {
      return exact(pattern, pattern.pattern(), " " + pattern.flags());
    }
    if (value instanceof Calendar calendar) {
      return ofCalendar((Calendar) calendar.clone());
    }
    if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      String hex = HexFormat.of().formatHex(bytes);
      return new Single(hex, "ByteBuffer", hex);
    }
    String address = address(value);
    if (address != null) {
      return new Single(value.toString(), value.getClass().getName(), address);
    }
    for (Class<?> type : PRINTABLE) {
      if (type.isInstance(value)) {
        return exact(value, value.toString(), "");
      }
    }
    KeyClass type = KeyClass.of(value);
    // Another type's toString may say less than its equality, or more.
    return type.hasEquals && type.hasToString
        ? new Single(value.toString(), value.getClass().getName() + value.hashCode(), null)
        : null;
  }

  private static Single exact(Object value, String text, String detail) {
    return new Single(text, value.getClass().getName() + detail, text);
  }

  private static String rules(TimeZone zone) {
    return zone instanceof SimpleTimeZone ? zone.toString() : " " + zone.getRawOffset();
  }

  private static Single ofCalendar(Calendar calendar) {
    TimeZone zone = calendar.getTimeZone();
    List<Object> settings =
        List.of(
            rules(zone),
            calendar.isLenient(),
            calendar.getFirstDayOfWeek(),
            calendar.getMinimalDaysInFirstWeek(),
            calendar instanceof GregorianCalendar g ? g.getGregorianChange().getTime() : 0);
    calendar.setLenient(true);
    return exact(calendar, calendar.toInstant() + "[" + zone.getID() + "]", settings.toString());
  }

  /** The part of a network address that its equality uses. No name is looked up. */
  private static @Nullable String address(Object value) {
    if (value instanceof URI uri) {
      return ESCAPE.matcher(normalize(uri)).replaceAll(hex -> hex.group().toUpperCase(Locale.ROOT));
    }
    if (value instanceof URL url) {
      // URLs are equal if their hosts resolve to one address.
      return url.getProtocol() + ":" + url.getFile();
    }
    if (value instanceof InetAddress address) {
      return "/" + address.getHostAddress().replaceFirst("%.*", "");
    }
    if (value instanceof InetSocketAddress socket) {
      return socket.isUnresolved()
          ? socket.toString().toLowerCase(Locale.ROOT)
          : address(socket.getAddress()) + ":" + socket.getPort();
    }
    return null;
  }

  private static String normalize(URI uri) {
    String scheme = uri.getScheme() == null ? "" : uri.getScheme().toLowerCase(Locale.ROOT) + ":";
    String fragment = part("#", uri.getRawFragment());
    if (uri.isOpaque()) {
      return scheme + uri.getRawSchemeSpecificPart() + fragment;
    }
    String authority =
        uri.getHost() == null
            ? uri.getRawAuthority()
            : (uri.getRawUserInfo() == null ? "" : uri.getRawUserInfo() + "@")
                + uri.getHost().toLowerCase(Locale.ROOT)
                + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
    return scheme
        + part("//", authority)
        + uri.getRawPath()
        + part("?", uri.getRawQuery())
        + fragment;
  }

  private static String part(String prefix, @Nullable String text) {
    return text == null ? "" : prefix + text;
  }
}
