package io.tidemark.client;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A type's properties and their types, all the way down, as text. JSON written from one version of
 * a class would read into another with fields missing; comparing shapes makes that a miss instead.
 * The application's class names are left out, so moving or renaming a class changes nothing.
 */
final class TypeShape {
  /** A generic type can nest itself without ever repeating. */
  private static final int MAX_TYPES = 1000;

  private final JavaType root;
  private final ObjectMapper mapper;
  private final List<JavaType> seen = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();

  TypeShape(JavaType root, ObjectMapper mapper) {
    this.root = root;
    this.mapper = mapper;
    describe(root);
  }

  private void describe(JavaType type) {
    Class<?> raw = type.getRawClass();
    if (raw == Class.class) {
      throw new IllegalArgumentException(
          root.toCanonical() + " holds a Class, and no class is ever loaded by a name from Redis");
    }
    if (type.isContainerType() || type.isReferenceType()) {
      describeContainer(type);
    } else if (type.isEnumType()) {
      text.append("enum"); // A constant that the reader lacks fails to decode.
    } else if (raw.isPrimitive() || raw.getName().startsWith("java.")) {
      text.append(raw.getName());
    } else if (seen.contains(type) || seen.size() >= MAX_TYPES) {
      text.append('#').append(seen.indexOf(type));
    } else {
      seen.add(type);
      describeBean(type);
    }
  }

  private void describeContainer(JavaType type) {
    text.append('[');
    if (type.getKeyType() != null) {
      describe(type.getKeyType());
      text.append('=');
    }
    describe(type.getContentType());
    text.append(type.isReferenceType() ? "?]" : "]");
  }

  private void describeBean(JavaType type) {
    BeanDescription bean = introspect(type);
    text.append('{');
    if (bean.findJsonValueAccessor() != null) {
      describe(bean.findJsonValueAccessor().getType());
    }
    List<BeanPropertyDefinition> properties = new ArrayList<>(bean.findProperties());
    properties.sort(Comparator.comparing(BeanPropertyDefinition::getName));
    for (BeanPropertyDefinition property : properties) {
      text.append(property.getName()).append(':');
      describe(property.getPrimaryType());
      text.append(',');
    }
    if (isPolymorphic(bean)) {
      describeSubtypes(type, bean);
    }
    text.append('}');
  }

  private void describeSubtypes(JavaType type, BeanDescription bean) {
    mapper
        .getSubtypeResolver()
        .collectAndResolveSubtypesByClass(mapper.getSerializationConfig(), bean.getClassInfo())
        .stream()
        .map(NamedType::getType)
        .filter(subtype -> subtype != type.getRawClass() && type.isTypeOrSuperTypeOf(subtype))
        .sorted(Comparator.comparing(Class::getSimpleName))
        .forEach(
            subtype -> {
              text.append('|');
              describe(mapper.getTypeFactory().constructSpecializedType(type, subtype));
            });
  }

  private BeanDescription introspect(JavaType type) {
    return mapper.getSerializationConfig().introspect(type);
  }

  private static boolean isPolymorphic(BeanDescription bean) {
    return bean.getClassAnnotations().has(JsonTypeInfo.class);
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
