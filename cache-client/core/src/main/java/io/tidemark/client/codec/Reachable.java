package io.tidemark.client.codec;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.databind.JavaType;
import java.lang.annotation.Annotation;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Admits the classes that a declared type can lead to, so that a first read can be a hit. */
final class Reachable {
  /** Beyond this many types for one declared type, a class is admitted when it is first written. */
  private static final int MAX_TYPES = 20_000;

  private static final String NODES =
      "ObjectNode ArrayNode TextNode StringNode IntNode LongNode ShortNode DoubleNode FloatNode"
          + " DecimalNode BigIntegerNode BooleanNode NullNode MissingNode BinaryNode";

  /** For a type or an annotation, the classes that its library puts behind interfaces. */
  private static final Map<String, List<String>> COMPANIONS =
      Map.of(
          "org.springframework.data.domain.Slice",
          in("org.springframework.data.domain", "PageImpl SliceImpl PageRequest Unpaged Sort"),
          "org.springframework.security.core.userdetails.UserDetails",
          in(
              "org.springframework.security.core",
              "userdetails.User userdetails.User$AuthorityComparator"
                  + " authority.SimpleGrantedAuthority"),
          "org.springframework.http.HttpHeaders",
          in(
              "org.springframework",
              "http.HttpStatus http.ReadOnlyHttpHeaders util.MultiValueMapAdapter"
                  + " util.LinkedCaseInsensitiveMap util.LinkedCaseInsensitiveMap$1"),
          "jakarta.persistence.Entity",
          in(
              "org.hibernate",
              "collection.spi.PersistentBag collection.spi.PersistentList"
                  + " collection.spi.PersistentSortedSet collection.spi.PersistentSortedMap"
                  + " proxy.pojo.bytebuddy.SerializableProxy proxy.HibernateProxy"),
          "kotlin.Metadata",
          in(
              "kotlin",
              "collections.EmptyList collections.EmptySet collections.EmptyMap InitializedLazyImpl"),
          "com.google.protobuf.MessageLite",
          in("com.google.protobuf", "GeneratedMessageLite$SerializedForm"),
          "com.fasterxml.jackson.databind.JsonNode",
          in("com.fasterxml.jackson.databind.node", NODES),
          "tools.jackson.databind.JsonNode",
          in("tools.jackson.databind.node", NODES));

  private final KnownClasses known;
  private final Set<Class<?>> visited = ConcurrentHashMap.newKeySet();

  Reachable(KnownClasses known) {
    this.known = known;
  }

  void admitFrom(Type root) {
    if (root instanceof Class<?> type && visited.contains(type)) {
      return;
    }
    Deque<Type> queue = new ArrayDeque<>(List.of(root));
    Set<Type> seen = new HashSet<>();
    while (!queue.isEmpty() && seen.size() < MAX_TYPES) {
      Type type = queue.remove();
      try {
        if (seen.add(type)) {
          expand(type, queue);
        }
      } catch (RuntimeException | LinkageError unusable) {
        // It refers to a class that is absent, so no value holds one.
      }
    }
  }

  static Optional<Class<?>> find(String name, ClassLoader loader) {
    try {
      return Optional.of(Class.forName(name, false, loader));
    } catch (ClassNotFoundException | LinkageError absent) {
      return Optional.empty();
    }
  }

  private void expand(Type type, Deque<Type> queue) {
    if (type instanceof Class<?> c) {
      if (c.isArray()) {
        queue.add(c.getComponentType());
      } else if (visited.add(c) && !Classes.isResource(c)) {
        known.admit(c);
        expandClass(c, queue);
      }
    } else if (type instanceof ParameterizedType generic) {
      queue.add(generic.getRawType());
      queue.addAll(List.of(generic.getActualTypeArguments()));
    } else if (type instanceof GenericArrayType array) {
      queue.add(array.getGenericComponentType());
    } else if (type instanceof WildcardType wildcard) {
      queue.addAll(List.of(wildcard.getUpperBounds()));
      queue.addAll(List.of(wildcard.getLowerBounds()));
    } else if (type instanceof TypeVariable<?> variable) {
      queue.addAll(List.of(variable.getBounds()));
    } else if (type instanceof JavaType java) {
      queue.add(java.getRawClass());
      queue.addAll(java.getBindings().getTypeParameters());
      if (java.getContentType() != null) {
        queue.add(java.getContentType());
      }
    }
  }

  private static void expandClass(Class<?> type, Deque<Type> queue) {
    if (type.getGenericSuperclass() != null) {
      queue.add(type.getGenericSuperclass());
    }
    if (Classes.isPlatform(type) || type.isEnum()) {
      return;
    }
    queue.addAll(List.of(type.getGenericInterfaces()));
    if (type.isSealed()) {
      queue.addAll(List.of(type.getPermittedSubclasses()));
    }
    JsonSubTypes subtypes = type.getAnnotation(JsonSubTypes.class);
    if (subtypes != null) {
      Stream.of(subtypes.value()).forEach(subtype -> queue.add(subtype.value()));
    }
    addCompanions(type.getName(), type, queue);
    for (Annotation annotation : type.getDeclaredAnnotations()) {
      addCompanions(annotation.annotationType().getName(), type, queue);
    }
    Layout layout = Layout.of(type);
    Method writeReplace = layout.writeReplace;
    if (writeReplace != null) {
      // A serialisation proxy is usually nested in the class that makes it.
      Stream.of(writeReplace.getDeclaringClass().getDeclaredClasses())
          .filter(Classes::isSerializable)
          .forEach(queue::add);
    }
    layout.fields.stream()
        .filter(field -> !field.getType().getName().startsWith("org.hibernate."))
        .forEach(field -> queue.add(field.getGenericType()));
  }

  private static void addCompanions(String name, Class<?> beside, Deque<Type> queue) {
    for (String companion : COMPANIONS.getOrDefault(name, List.of())) {
      find(companion, beside.getClassLoader()).ifPresent(queue::add);
    }
  }

  private static List<String> in(String prefix, String names) {
    return Stream.of(names.split(" ", -1)).map(name -> prefix + '.' + name).toList();
  }
}
