package io.tidemark.spring.key;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ObjectUtils;

/**
 * Writes all that is known of a key: its documented text, and notes on what that text leaves out.
 * The fingerprint is a digest of the notes.
 */
final class TextWriter {
  private static final Comparator<TextWriter> BY_TEXT =
      Comparator.<TextWriter, StringBuilder>comparing(writer -> writer.out)
          .thenComparing(writer -> writer.notes);

  private final StringBuilder out = new StringBuilder();
  private final StringBuilder notes = new StringBuilder();
  private final Walk walk;

  TextWriter(Walk walk) {
    this.walk = walk;
  }

  String textOf(Object key) {
    Single single = Single.of(key);
    if (single != null) {
      note(single.detail());
      return KeyText.ofSingle(single.text());
    }
    if (key instanceof SimpleKey arguments) {
      out.append(KeyText.ARGUMENTS);
      walk.enter(key);
      if (key.getClass() != SimpleKey.class) {
        noteFields(key);
      }
      writeList(Arrays.asList(KeyText.arguments(arguments)));
    } else {
      out.append(KeyText.JSON);
      write(key);
    }
    return KeyText.fit(out.toString());
  }

  long fingerprint() {
    return notes.isEmpty() ? 0 : ByteBuffer.wrap(KeyText.sha256(notes.toString())).getLong();
  }

  /** Notes something about the part that is written next. */
  private void note(String detail) {
    if (!detail.isEmpty()) {
      notes.append(out.length()).append(',').append(detail.length()).append(':').append(detail);
    }
  }

  private void write(@Nullable Object given) {
    if (given == null) {
      out.append("null");
      return;
    }
    Single single = Single.of(given);
    if (single != null) {
      note(single.detail());
      out.append(Single.json(given, single.text()));
      return;
    }
    Object value = Entities.unwrap(given);
    walk.enter(value);
    try {
      if (!Entities.isUnloaded(given)) {
        writeParts(value);
      } else if (Entities.isProxy(given)) {
        walk.metUnloaded = true;
        note("unloaded");
        writeObject(value, Entities.ids(value.getClass())::contains, null);
      } else {
        throw new Undescribable(value, "is not loaded");
      }
    } finally {
      walk.leave();
    }
  }

  private void writeParts(Object value) {
    if (value.getClass().isArray()) {
      note("array");
      writeList(Arrays.asList(ObjectUtils.toObjectArray(value)));
    } else if (value instanceof Optional<?> optional) {
      note("Optional");
      write(optional.orElse(null));
    } else if (value instanceof Collection || value instanceof Map) {
      writeContainer(value);
    } else if (value instanceof Map.Entry<?, ?> entry && KeyClass.isPlatform(value.getClass())) {
      note("Entry");
      writeList(Arrays.asList(entry.getKey(), entry.getValue()));
    } else {
      writeObject(value);
    }
  }

  private void writeContainer(Object value) {
    if (!Containers.isStandard(value, walk) || Containers.addsFields(value)) {
      noteFields(value);
    }
    if (value instanceof Map<?, ?> map) {
      note("Map");
      List<Object> pairs = new ArrayList<>();
      map.forEach((key, mapped) -> pairs.add(Arrays.asList(key, mapped)));
      writeSorted(pairs, Containers.isOrdered(map.keySet()));
    } else if (value instanceof Set<?> set) {
      note("Set");
      writeSorted(set, Containers.isOrdered(set));
    } else {
      note(value instanceof List ? "" : value.getClass().getName());
      writeList((Collection<?>) value);
    }
  }

  private void writeList(Collection<?> elements) {
    out.append('[');
    String separator = "";
    for (Object element : elements) {
      out.append(separator);
      write(element);
      separator = ",";
    }
    out.append(']');
  }

  private void writeSorted(Collection<?> elements, boolean ordered) {
    List<TextWriter> given = new ArrayList<>();
    for (Object element : elements) {
      TextWriter part = new TextWriter(walk);
      part.write(element);
      given.add(part);
    }
    List<TextWriter> sorted = given.stream().sorted(BY_TEXT).toList();
    if (ordered && !sorted.equals(given)) {
      given.forEach(this::noteAll);
    }
    out.append('[');
    String separator = "";
    for (TextWriter part : sorted) {
      out.append(separator);
      note(part.notes.toString());
      out.append(part.out);
      separator = ",";
    }
    out.append(']');
  }

  /** Notes the fields of an object whose text shows only its elements. */
  private void noteFields(Object value) {
    KeyClass type = KeyClass.of(value);
    TextWriter fields = new TextWriter(walk);
    if (type.isOpen) {
      fields.writeObject(value);
    } else if (!type.fields.stream().allMatch(Field::isSynthetic)) {
      fields.writeObject(value, field -> !field.isSynthetic(), null);
    }
    noteAll(fields);
  }

  private void noteAll(TextWriter part) {
    note(part.out.toString());
    note(part.notes.toString());
  }

  private void writeObject(Object value) {
    KeyClass type = KeyClass.of(value);
    if (!type.isOpen) {
      throw new Undescribable(value, "has no stable text");
    }
    Predicate<Field> unset =
        field ->
            type.isIncidental(field)
                && Objects.equals(KeyClass.unset(field), KeyClass.read(field, value));
    // A relation goes even when it is loaded, so that loading it does not move the entry.
    Predicate<Field> doubtful =
        field -> {
          Object part = KeyClass.read(field, value);
          return type.isIncidental(field)
              || type.ignores(field)
              || Entities.isProxy(part)
              || Entities.isCollection(part);
        };
    Specimen specimen = null;
    for (Field field : type.equality.isGenerated ? List.<Field>of() : type.fields) {
      if (specimen == null && doubtful.test(field) && !unset.test(field)) {
        specimen = new Specimen(value, walk);
        specimen.dropAll(doubtful, true);
      }
    }
    writeObject(value, unset.negate(), specimen);
  }

  private void writeObject(Object value, Predicate<Field> wanted, @Nullable Specimen specimen) {
    KeyClass type = KeyClass.of(value);
    note(type.type.getName());
    KeyText.quote(type.type.getSimpleName(), out.append('{')).append(":{");
    int start = out.length();
    for (Field field : type.fields) {
      if (!wanted.test(field) || (specimen != null && specimen.isDropped(field))) {
        continue;
      }
      int written = out.length();
      int noted = notes.length();
      KeyText.quote(field.getName(), out.append(written == start ? "" : ",")).append(':');
      try {
        write(KeyClass.read(field, value));
      } catch (Undescribable e) {
        if (specimen == null && type.isOpen) {
          specimen = new Specimen(value, walk);
        }
        if (specimen == null || !specimen.drop(field, true)) {
          throw e;
        }
        out.setLength(written);
        notes.setLength(noted);
      }
    }
    out.append("}}");
  }
}
