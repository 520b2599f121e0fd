package io.tidemark.spring;

import io.tidemark.client.codec.Surrogate;
import io.tidemark.client.codec.UnsupportedValueException;
import java.beans.PropertyDescriptor;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.data.projection.SpelAwareProxyProjectionFactory;
import org.springframework.data.projection.TargetAware;
import org.springframework.util.ClassUtils;
import org.springframework.util.LinkedCaseInsensitiveMap;
import org.springframework.util.StringUtils;

/**
 * Makes Spring Data's interface projections cacheable. A projection is stored as its interface and
 * the entity or row behind it, and is built again from those. None of its getters is called, since
 * one could follow a lazy relation.
 */
final class Projections {
  private Projections() {}

  /** Empty without Spring Data. */
  static List<Surrogate> surrogates(BeanFactory beans) {
    String marker = "org.springframework.data.projection.TargetAware";
    return ClassUtils.isPresent(marker, Projections.class.getClassLoader())
        ? Proxies.withRows(beans)
        : List.of();
  }

  /** JPA's rows are maps over a tuple, which refers to the query that made it. */
  private static boolean isRow(Class<?> type) {
    return type.getName().startsWith("org.springframework.data.jpa.")
        && type.getSimpleName().equals("TupleBackedMap");
  }

  /** A row that a repository returns as a map. */
  private static final class Rows implements Surrogate {
    @Override
    public boolean appliesTo(Class<?> type) {
      return isRow(type);
    }

    @Override
    public Object replace(Object value) {
      Map<?, ?> row = (Map<?, ?>) value;
      // The row of a native query ignores case.
      boolean anyCase =
          row.keySet().stream()
              .map(String::valueOf)
              .allMatch(
                  column ->
                      row.containsKey(column.toUpperCase(Locale.ROOT))
                          && row.containsKey(column.toLowerCase(Locale.ROOT)));
      Map<String, @Nullable Object> copy =
          anyCase ? new LinkedCaseInsensitiveMap<>(Locale.ROOT) : new LinkedHashMap<>();
      row.keySet().forEach(column -> copy.put(String.valueOf(column), row.get(column)));
      return copy;
    }

    @Override
    public Object restore(Object standIn) {
      return Collections.unmodifiableMap((Map<?, ?>) standIn);
    }
  }

  /** The only class here that needs Spring Data. */
  private static final class Proxies implements Surrogate {
    private record Projection(Class<?> type, Object source) {}

    /** What the getters and expressions of an interface, and of those nested in it, may ask for. */
    private static final class Needs {
      final Set<String> names = new LinkedHashSet<>();

      private final Set<Class<?>> seen = new HashSet<>();

      void add(ResolvableType type) {
        Class<?> raw = type.toClass();
        if (raw.isArray()) {
          add(type.getComponentType());
        } else if (raw.getName().startsWith("java.")) {
          if (Iterable.class.isAssignableFrom(raw) || raw == Map.class || raw == Optional.class) {
            Stream.of(type.getGenerics()).forEach(this::add);
          }
        } else if (raw.isInterface() && seen.add(raw)) {
          Stream.of(raw.getMethods()).forEach(this::add);
        }
      }

      private void add(Method method) {
        PropertyDescriptor property = BeanUtils.findPropertyForMethod(method);
        names.add(property != null ? property.getName() : method.getName());
        Value value = AnnotationUtils.findAnnotation(method, Value.class);
        if (value != null) {
          for (String word :
              NAME.matcher(value.value()).results().map(MatchResult::group).toList()) {
            names.add(word);
            names.add(StringUtils.uncapitalize(word.replaceFirst("^get", "")));
          }
        }
        add(ResolvableType.forMethodReturnType(method));
      }
    }

    private static final Pattern NAME = Pattern.compile("\\p{javaJavaIdentifierPart}+");
    private static final ClassValue<Needs> NEEDS =
        new ClassValue<>() {
          @Override
          protected Needs computeValue(Class<?> type) {
            Needs needs = new Needs();
            needs.add(ResolvableType.forClass(type));
            return needs;
          }
        };

    private final SpelAwareProxyProjectionFactory factory = new SpelAwareProxyProjectionFactory();

    private Proxies(BeanFactory beans) {
      factory.setBeanFactory(beans);
      ClassLoader loader = ClassUtils.getDefaultClassLoader();
      if (loader != null) {
        factory.setBeanClassLoader(loader);
      }
    }

    static List<Surrogate> withRows(BeanFactory beans) {
      return List.of(new Proxies(beans), new Rows());
    }

    @Override
    public boolean appliesTo(Class<?> type) {
      return Proxy.isProxyClass(type) && TargetAware.class.isAssignableFrom(type);
    }

    @Override
    public Object replace(Object value) throws UnsupportedValueException {
      Class<?> type = value.getClass().getInterfaces()[0];
      Needs needs = NEEDS.get(type);
      Object source = ((TargetAware) value).getTarget();
      if (isRow(source.getClass())) {
        source = columns((Map<?, ?>) source, needs.names);
      }
      // A copy has no session, so the getter for such a relation would throw.
      String lazy = ProjectedRelations.firstNotLoaded(source, needs.names);
      if (lazy != null) {
        throw new UnsupportedValueException(
            "%s shows the relation %s, which is not loaded. Fetch it in the query, as with @EntityGraph"
                .formatted(type.getName(), lazy));
      }
      return new Projection(type, source);
    }

    /** A row also answers to names that it does not list, such as firstName for FIRST_NAME. */
    private static Map<Object, @Nullable Object> columns(Map<?, ?> row, Set<String> names) {
      Map<Object, @Nullable Object> columns = new LinkedHashMap<>();
      row.keySet().forEach(column -> columns.put(column, row.get(column)));
      names.stream().filter(row::containsKey).forEach(name -> columns.put(name, row.get(name)));
      return columns;
    }

    @Override
    public Object restore(Object standIn) {
      Projection projection = (Projection) standIn;
      return factory.createProjection(projection.type, projection.source);
    }

    @Override
    public List<Class<?>> standInClasses() {
      return List.of(Projection.class);
    }
  }
}
