package io.tidemark.client.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamField;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The classes that bytes may name to one codec, by the digests of their names and fields. */
final class KnownClasses {
  private static final ClassValue<Long> DIGESTS =
      new ClassValue<>() {
        @Override
        protected Long computeValue(Class<?> type) {
          return Hashing.xxh3_64().hashBytesToLong(describe(type).getBytes(UTF_8));
        }
      };

  /** Loaded when a digest is first not found among a codec's own. */
  private static final class Jdk {
    static final Map<Long, Class<?>> VALUES = new HashMap<>();

    static {
      Stream.concat(JdkValues.classes().stream(), Stream.of(Escape.class))
          .flatMap(type -> Classes.lineage(type).stream())
          .forEach(type -> VALUES.put(DIGESTS.get(type), type));
    }

    private Jdk() {}
  }

  private final Map<Long, Class<?>> byDigest = new ConcurrentHashMap<>();
  private final Set<String> names = ConcurrentHashMap.newKeySet();

  /** Lets bytes name this class from now on, and returns its digest. */
  long admit(Class<?> type) {
    if (type.isHidden()) {
      throw new Refusal(type, "is a hidden class. Use a named class");
    }
    Long digest = DIGESTS.get(type);
    Class<?> known = byDigest.get(digest);
    if (known == null) {
      names.add(type.getName());
      known = byDigest.putIfAbsent(digest, type);
    }
    if (known != null && known != type && !Proxy.isProxyClass(type)) {
      throw new Refusal(
          type, "has a twin from another class loader. Give each loader its own cache client");
    }
    return digest;
  }

  Class<?> resolve(long digest) throws UnknownClassException {
    Class<?> type = byDigest.get(digest);
    if (type == null) {
      type = Jdk.VALUES.get(digest);
    }
    if (type == null) {
      throw new UnknownClassException(digest);
    }
    return type;
  }

  boolean hasName(@Nullable String name) {
    return name != null && names.contains(name);
  }

  /** Everything that decides where a class's state lies in its bytes. */
  private static String describe(Class<?> type) {
    StringBuilder text = new StringBuilder();
    if (Proxy.isProxyClass(type)) {
      Stream.of(type.getInterfaces()).forEach(face -> text.append(face.getName()).append('&'));
      return text.toString();
    }
    if (type.isInterface() || Enum.class.isAssignableFrom(type)) {
      return type.getName();
    }
    for (Class<?> c : Classes.lineage(type)) {
      text.append(c.getName()).append('{');
      if (Classes.isPlatform(c)) {
        describeSerialForm(c, text);
      } else {
        describeFields(c, text);
      }
    }
    return text.toString();
  }

  /** The JDK's own fields change between releases, while its serial forms seldom do. */
  private static void describeSerialForm(Class<?> type, StringBuilder text) {
    ObjectStreamClass form = ObjectStreamClass.lookup(type);
    if (form != null) {
      for (ObjectStreamField field : form.getFields()) {
        text.append(field).append(';');
      }
    }
  }

  private static void describeFields(Class<?> type, StringBuilder text) {
    for (Field field : Classes.fields(type)) {
      text.append(Layout.isTransient(field) ? "transient " : "")
          .append(field.getGenericType().getTypeName())
          .append(' ')
          .append(field.getName())
          .append(';');
    }
    if (Classes.isSerializable(type)) {
      describeSerialForm(type, text);
      text.append(Layout.declaresStreamHook(type)).append(Classes.declares(type, "readResolve"));
      if (Stream.of(type.getDeclaredFields())
          .anyMatch(f -> f.getName().equals("serialVersionUID"))) {
        text.append(ObjectStreamClass.lookup(type).getSerialVersionUID());
      }
    }
  }
}
