package io.tidemark.client.codec;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes one value. {@link GraphReader} mirrors it step for step. */
final class GraphWriter {
  /** A shorter string is written again, which is quicker than remembering it. */
  static final int SHARED_STRING = 24;

  final Output out;

  /** The objects that hooks rebuild, in the order in which a {@link Trial} meets their copies. */
  final List<Object> watched = new ArrayList<>();

  private final Forms forms;
  private final KnownClasses known;
  private final boolean preferSerial;
  private final Set<Field> carried;
  private final int room;

  /** Each object's handle, or the JDK stream that holds it. */
  private final IdentityHashMap<Object, Object> written = new IdentityHashMap<>(64);

  private final List<Class<?>> classes = new ArrayList<>();
  private final List<Class<?>> hosts = new ArrayList<>();
  private final List<SerialOutput> streams = new ArrayList<>();
  private @Nullable IdentityHashMap<Object, @Nullable Object> replacements;
  private @Nullable Views views;
  private int handles;
  private int depth;
  private int level;

  /**
   * @param preferSerial whether to use the JDK's serialisation where it may do better than a form
   * @param carried fields to write after the hooks of their class, which do not restore them
   * @param room how deep it may go on this thread
   */
  GraphWriter(Forms forms, KnownClasses known, boolean preferSerial, Set<Field> carried, int room)
      throws IOException {
    this.room = room;
    this.out = Envelope.start();
    this.forms = forms;
    this.known = known;
    this.preferSerial = preferSerial;
    this.carried = carried;
  }

  byte[] writeValue(Object value) throws IOException, ReflectiveOperationException {
    write(value);
    if (views != null) {
      views.checkAgainst(written.keySet());
    }
    List<byte[]> serialised = new ArrayList<>();
    for (SerialOutput stream : streams) {
      serialised.add(stream.finish());
    }
    return Envelope.finish(out, serialised);
  }

  void write(@Nullable Object value) throws IOException, ReflectiveOperationException {
    if (value == null) {
      out.writeByte(Tag.NULL);
      return;
    }
    if (value instanceof String text) {
      writeString(text);
      return;
    }
    Kind kind = forms.of(value.getClass());
    if (kind.leaf) {
      writeTag(kind);
      requireNonNull(kind.form).write(this, value);
      return;
    }
    if (!Stacks.allows(++depth, room)) {
      throw new Refusal(
          value.getClass(),
          "lies more than %d objects deep. Keep a long chain in a list"
              .formatted(Stacks.MAX_DEPTH));
    }
    String constant = constantName(value, kind);
    if (constant != null) {
      out.writeByte(Tag.CONSTANT);
      writeClass(kind.type);
      out.writeText(constant);
    }
    if (kind.writeReplace != null) {
      writeReplaced(value, kind);
    } else if (!writeReference(value)) {
      writeNew(value, kind);
    }
    depth--;
  }

  void writeAll(@Nullable Object[] elements) throws IOException, ReflectiveOperationException {
    out.writeNumber(elements.length);
    try {
      for (Object element : elements) {
        write(element);
      }
    } catch (Refusal refusal) {
      throw refusal.under("[]");
    }
  }

  void writeClass(Class<?> type) throws IOException {
    int index = classes.indexOf(type);
    out.writeNumber(index);
    if (index < 0) {
      classes.add(type);
      int dimensions = 0;
      Class<?> element = type;
      for (; element.isArray(); element = element.getComponentType()) {
        dimensions++;
      }
      out.writeByte(dimensions);
      out.writeFixed(known.admit(element));
    }
  }

  void writeLock(Object lock) throws IOException {
    if (!writeNamed(lock) && !writeReference(lock)) {
      written.put(lock, handles++);
      out.writeByte(Tag.LOCK);
    }
  }

  /** A lambda that follows may be a constant of this class. */
  void lookForConstantsIn(Class<?> host) {
    if (!hosts.contains(host)) {
      hosts.add(host);
    }
  }

  void noteView(Collection<?> view) {
    if (views == null) {
      views = new Views();
    }
    views.add(view);
  }

  /**
   * Whether an object that a JDK stream has met belongs in that stream. If so, it is now there. A
   * watched one does not, since its carried fields must be in place before its holder uses it.
   */
  boolean claim(Object value, SerialOutput stream) {
    Kind kind = forms.of(value.getClass());
    return isSerial(kind)
        && !isWatched(kind)
        && constantName(value, kind) == null
        && written.putIfAbsent(value, stream) == null;
  }

  /** Writes an object on behalf of a JDK stream, which meanwhile takes no new objects. */
  void writeEscaped(Object value) throws IOException, ReflectiveOperationException {
    level++;
    depth += GraphReader.STREAM_DEPTH;
    write(value);
    depth -= GraphReader.STREAM_DEPTH;
    level--;
  }

  private void writeString(String text) throws IOException {
    if (text.length() >= SHARED_STRING) {
      if (writeReference(text)) {
        return;
      }
      written.put(text, handles++);
    }
    out.writeByte(Tag.STRING);
    out.writeText(text);
  }

  private boolean writeReference(Object value) throws IOException {
    Object place = written.get(value);
    if (place instanceof SerialOutput stream) {
      out.writeByte(Tag.SERIAL_REFERENCE);
      out.writeNumber(streams.indexOf(stream));
      stream.writeObject(value);
    } else if (place != null) {
      out.writeByte(Tag.REFERENCE);
      out.writeNumber((Integer) place);
    }
    return place != null;
  }

  private void writeNew(Object value, Kind kind) throws IOException, ReflectiveOperationException {
    if (kind.surrogate != null) {
      writeStandIn(value, kind.surrogate);
      return;
    }
    if (kind.form == null && writeNamed(value)) {
      return;
    }
    boolean watch = isWatched(kind);
    if (watch) {
      out.writeByte(Tag.WATCHED);
    }
    if (isSerial(kind)) {
      writeSerial(value);
    } else if (kind.form != null) {
      written.put(value, handles++);
      writeTag(kind);
      kind.form.write(this, value);
    } else {
      throw new Refusal(value.getClass(), kind.refusal);
    }
    if (watch) {
      writeCarried(value);
    }
  }

  private void writeTag(Kind kind) throws IOException {
    out.writeByte(kind.tag);
    if (kind.tag == Tag.OBJECT) {
      writeClass(kind.type);
    }
  }

  private void writeReplaced(Object value, Kind kind)
      throws IOException, ReflectiveOperationException {
    if (replacements == null) {
      replacements = new IdentityHashMap<>();
    }
    boolean first = !replacements.containsKey(value);
    if (first) {
      replacements.put(value, requireNonNull(kind.writeReplace).invoke(value));
    }
    Object replacement = replacements.get(value);
    boolean watch = first && kind.watched && replacement != value;
    if (watch) {
      out.writeByte(Tag.WATCHED);
    }
    if (replacement == null || replacement.getClass() != value.getClass()) {
      write(replacement);
    } else if (!writeReference(replacement)) {
      writeNew(replacement, kind);
    }
    if (watch) {
      writeCarried(value);
    }
  }

  private void writeStandIn(Object value, Surrogate surrogate)
      throws IOException, ReflectiveOperationException {
    written.put(value, handles++);
    out.writeByte(Tag.SURROGATE);
    writeClass(surrogate.getClass());
    try {
      write(surrogate.replace(value));
    } catch (UnsupportedValueException e) {
      throw new Refusal(value.getClass(), "cannot be stored: " + e.getMessage());
    }
  }

  private boolean writeNamed(Object value) throws IOException {
    if (!Constants.isOpaque(value.getClass())) {
      return false;
    }
    List<Class<?>> candidates = new ArrayList<>(classes);
    candidates.addAll(hosts);
    candidates.add(value.getClass().getNestHost());
    for (Class<?> candidate : candidates) {
      for (Class<?> host : Classes.lineage(candidate)) {
        String name = Constants.opaqueIn(host).nameOf(value);
        if (name != null) {
          out.writeByte(Tag.NAMED);
          writeClass(host);
          out.writeText(name);
          return true;
        }
      }
    }
    return false;
  }

  private void writeSerial(Object value) throws IOException {
    if (level == streams.size()) {
      streams.add(new SerialOutput(this));
    }
    SerialOutput stream = streams.get(level);
    written.put(value, stream);
    out.writeByte(Tag.SERIAL);
    stream.writeRoot(value);
  }

  private void writeCarried(Object value) throws IOException, ReflectiveOperationException {
    watched.add(value);
    List<Field> fields = carried.isEmpty() ? List.of() : Layout.of(value.getClass()).watched;
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      if (carried.contains(field)) {
        out.writeNumber(i);
        writeClass(value.getClass());
        try {
          write(field.get(value));
        } catch (Refusal refusal) {
          throw refusal.under('.' + field.getName());
        }
      }
    }
    out.writeNumber(-1);
  }

  private boolean isWatched(Kind kind) {
    return kind.watched || (isSerial(kind) && kind.tag == Tag.OBJECT);
  }

  private boolean isSerial(Kind kind) {
    return kind.tag == Tag.SERIAL || (preferSerial && kind.serialIfNeeded);
  }

  private static @Nullable String constantName(Object value, Kind kind) {
    return kind.mayBeConstant ? Constants.ofType(kind.type).nameOf(value) : null;
  }
}
