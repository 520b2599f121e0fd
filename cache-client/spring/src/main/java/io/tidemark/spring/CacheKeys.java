package io.tidemark.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tidemark.Target;
import java.io.File;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.net.URL;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/**
 * The text that events name a Spring cache's keys by.
 *
 * <pre>
 * find(42)                   42
 * find("de", 42)             args:["de",42]
 * findAll()                  args:[]
 * find(List.of(1, 2))        json:[1,2]
 * find(new Query("tea", 3))  json:{"Query":{"page":3,"text":"tea"}}
 * </pre>
 */
public final class CacheKeys {
  private static final String ARGUMENTS = "args:";
  private static final String JSON = "json:";
  private static final String DIGEST = "sha256:";
  private static final int MAX_DEPTH = 16;

  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          ReflectionUtils.doWithFields(
              type,
              fields::add,
              field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0);
          if (isPlatform(type)
              || type.isSynthetic()
              || type.isAnonymousClass()
              || !fields.stream().allMatch(Field::trySetAccessible)) {
            throw new IllegalArgumentException(
                "a %s has no stable text, so it cannot be part of a cache key; choose the parts with key = \"...\""
                    .formatted(type.getName()));
          }
          fields.sort(Comparator.comparing(Field::getName));
          return fields;
        }
      };

  /** It has no accessor for them. */
  private static final VarHandle PARAMS = paramsOfSimpleKey();

  private CacheKeys() {}

  /**
   * The text of a key. That of several arguments is the text of their {@link SimpleKey}.
   *
   * @throws IllegalArgumentException if a part of the key has no stable text
   */
  public static String toText(Object key) {
    String text = inFull(requireNonNull(key, "a cache key cannot be null"));
    boolean fits =
        text.length() <= Target.MAX_KEY_BYTES / 3
            || text.getBytes(UTF_8).length <= Target.MAX_KEY_BYTES;
    return fits ? text : DIGEST + HexFormat.of().formatHex(sha256(text));
  }

  static byte[] sha256(String text) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }

  private static String inFull(Object key) {
    if (key instanceof Long || key instanceof Integer) {
      return key.toString();
    }
    if (key instanceof SimpleKey arguments) {
      Object[] all = (Object[]) PARAMS.get(arguments);
      return writeList(Arrays.asList(all), new StringBuilder(64).append(ARGUMENTS), 0).toString();
    }
    String plain = plain(key);
    return plain == null
            || plain.startsWith(ARGUMENTS)
            || plain.startsWith(JSON)
            || plain.startsWith(DIGEST)
        ? write(key, new StringBuilder(JSON), 0).toString()
        : plain;
  }

  /** Null unless the value is a single one whose text is specified. */
  @SuppressWarnings("JavaUtilDate") // Applications have such keys.
  private static @Nullable String plain(Object value) {
    if (value instanceof String text) {
      return text;
    }
    if (value instanceof Enum<?> constant) {
      return constant.name();
    }
    if (value instanceof Class<?> type) {
      return type.getName();
    }
    if (value instanceof TimeZone zone) {
      return zone.getID();
    }
    if (value instanceof Date date) {
      return date.getClass() == Date.class ? date.toInstant().toString() : date.toString();
    }
    boolean printable =
        value instanceof Number
            || value instanceof UUID
            || value instanceof Boolean
            || value instanceof Character
            || value instanceof CharSequence
            || value instanceof TemporalAccessor
            || value instanceof TemporalAmount
            || value instanceof ZoneId
            || value instanceof Locale
            || value instanceof Currency
            || value instanceof URI
            || value instanceof URL
            || value instanceof Path
            || value instanceof File
            || value instanceof Charset
            || value instanceof Method;
    return printable && isPlatform(value.getClass()) ? value.toString() : null;
  }

  private static StringBuilder write(@Nullable Object value, StringBuilder out, int depth) {
    if (value == null) {
      return out.append("null");
    }
    if (value instanceof Long || value instanceof Integer) {
      return out.append(((Number) value).longValue());
    }
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "a cache key is nested more than %d deep, or refers to itself, at a %s"
              .formatted(MAX_DEPTH, value.getClass().getName()));
    }
    String plain = plain(value);
    if (plain != null) {
      return value instanceof Number || value instanceof Boolean
          ? out.append(plain)
          : quote(plain, out);
    }
    if (value.getClass().isArray()) {
      return writeList(Arrays.asList(ObjectUtils.toObjectArray(value)), out, depth);
    }
    if (value instanceof Optional<?> optional) {
      return write(optional.orElse(null), out, depth + 1);
    }
    if (value instanceof Set<?> set) {
      return writeSorted(set.stream().map(element -> text(element, depth)), out);
    }
    if (value instanceof Map<?, ?> map) {
      return writeSorted(
          map.entrySet().stream()
              .map(entry -> text(Arrays.asList(entry.getKey(), entry.getValue()), depth)),
          out);
    }
    return value instanceof Collection<?> list
        ? writeList(list, out, depth)
        : writeFields(value, out, depth);
  }

  private static StringBuilder writeList(Collection<?> elements, StringBuilder out, int depth) {
    out.append('[');
    String separator = "";
    for (Object element : elements) {
      write(element, out.append(separator), depth + 1);
      separator = ",";
    }
    return out.append(']');
  }

  private static StringBuilder writeSorted(Stream<String> elements, StringBuilder out) {
    return out.append(elements.sorted().collect(joining(",", "[", "]")));
  }

  private static StringBuilder writeFields(Object value, StringBuilder out, int depth) {
    quote(value.getClass().getSimpleName(), out.append('{')).append(":{");
    String separator = "";
    for (Field field : FIELDS.get(value.getClass())) {
      quote(field.getName(), out.append(separator)).append(':');
      write(ReflectionUtils.getField(field, value), out, depth + 1);
      separator = ",";
    }
    return out.append("}}");
  }

  private static String text(@Nullable Object value, int depth) {
    return write(value, new StringBuilder(), depth + 1).toString();
  }

  private static StringBuilder quote(String text, StringBuilder out) {
    JsonStringEncoder.getInstance().quoteAsString(text, out.append('"'));
    return out.append('"');
  }

  private static VarHandle paramsOfSimpleKey() {
    try {
      return MethodHandles.privateLookupIn(SimpleKey.class, MethodHandles.lookup())
          .findVarHandle(SimpleKey.class, "params", Object[].class);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this version of Spring is not supported", e);
    }
  }

  private static boolean isPlatform(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }
}
