package io.tidemark.client.codec;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one value, as {@link GraphWriter} wrote it, from bytes that may be damaged. */
final class GraphReader {

  /** An object in a JDK stream takes as much more stack as this many others. */
  static final int STREAM_DEPTH = 2;

  final Input in;
  final KnownClasses classes;
  final HashTables tables;
  final @Nullable Trial trial;

  private final Envelope envelope;
  private final Forms forms;
  private final int room;
  private final List<Class<?>> named = new ArrayList<>();
  private final List<Kind> kinds = new ArrayList<>();
  private final List<SerialInput> streams = new ArrayList<>();
  private @Nullable IdentityHashMap<Object, Object> constants;

  /** By handle: each object, or a {@link Pending}, and whether its content is still being read. */
  private @Nullable Object[] objects = new Object[32];

  private boolean[] open = new boolean[32];
  private int handles;
  private int depth;
  private int level;
  private long arrayElements;

  GraphReader(
      Envelope envelope, Forms forms, KnownClasses classes, @Nullable Trial trial, int room) {
    this.room = room;
    this.envelope = envelope;
    this.in = envelope.graph();
    this.forms = forms;
    this.classes = classes;
    this.trial = trial;
    this.tables = new HashTables(envelope.size());
    // A hash table announces up to eight slots for each entry.
    this.arrayElements = (1 << 20) + 8L * envelope.size();
  }

  /** The value is ready once its {@link #tables} have settled. */
  Object readValue() throws IOException, ReflectiveOperationException {
    Object value = readPresent();
    if (!in.isAtEnd()) {
      throw new MalformedException("bytes are left over");
    }

    return value;
  }

  @Nullable Object read() throws IOException, ReflectiveOperationException {
    Object value = readOrPending();
    return value instanceof Pending pending ? pending.now() : value;
  }

  Object readPresent() throws IOException, ReflectiveOperationException {
    Object value = read();
    if (value == null) {
      throw new MalformedException("an object came back as null");
    }
    return value;
  }

  @Nullable Object readOrPending() throws IOException, ReflectiveOperationException {
    int tag = in.readByte();
    if (tag == Tag.STRING) {
      return readString();
    }
    if (tag != Tag.OBJECT && tag < Tag.FIRST_BUILTIN) {
      return tag == Tag.NULL ? null : readSpecial(tag);
    }
    Kind kind = tag == Tag.OBJECT ? readKind() : Builtins.withTag(tag);
    Form form = requireNonNull(kind.form);
    if (kind.leaf) {
      return form.read(this, -1);
    }
    descend(1);
    int handle = reserve();
    Object value = complete(handle, form.read(this, handle));
    depth--;
    return value;
  }

  @Nullable Object[] readAll() throws IOException, ReflectiveOperationException {
    return readInto(new Object[in.readCount()]);
  }

  @Nullable Object[] readInto(@Nullable Object[] array)
      throws IOException, ReflectiveOperationException {
    for (int i = 0; i < array.length; i++) {
      array[i] = read();
    }
    return array;
  }

  Class<?> readClass() throws IOException {
    return named.get(readClassIndex());
  }

  /** Lets the content of an object refer to it. */
  <T> T publish(int handle, T object) {
    objects[handle] = object;
    return object;
  }

  /** The same for an object that its {@code readResolve} may yet replace. */
  void publishUnresolved(int handle, Object object) {
    objects[handle] = new Pending(object);
  }

  /** Reads an object on behalf of a JDK stream, which is itself this deep. */
  @Nullable Object readEscaped(int streamDepth) throws IOException, ReflectiveOperationException {
    level++;
    descend(STREAM_DEPTH * streamDepth);
    Object value = read();
    depth -= STREAM_DEPTH * streamDepth;
    level--;
    return value;
  }

  /** Whether a JDK stream may go this deep, and allocate an array of this length. */
  boolean permits(long streamDepth, long arrayLength) {
    arrayElements -= Math.max(0, arrayLength);
    return arrayElements >= 0 && Stacks.allows(depth + STREAM_DEPTH * streamDepth, room);
  }

  private String readString() throws IOException {
    String text = in.readText();
    if (text.length() >= GraphWriter.SHARED_STRING) {
      int handle = reserve();
      objects[handle] = text;
      open[handle] = false;
    }
    return text;
  }

  private int readClassIndex() throws IOException {
    int index = in.readInt();
    if (index >= 0) {
      return index;
    }
    int dimensions = in.readByte();
    Class<?> type = classes.resolve(in.readFixed());
    for (int i = 0; i < dimensions; i++) {
      type = type.arrayType();
    }
    named.add(type);
    return named.size() - 1;
  }

  private Kind readKind() throws IOException {
    int index = readClassIndex();
    Class<?> type = named.get(index);
    while (kinds.size() <= index) {
      kinds.add(null);
    }
    Kind kind = kinds.get(index);
    if (kind == null) {
      kind = forms.of(type);
      if (kind.tag != Tag.OBJECT) {
        throw new MalformedException(type.getName() + " is not stored by its fields");
      }
      kinds.set(index, kind);
    }
    return kind;
  }

  private @Nullable Object readSpecial(int tag) throws IOException, ReflectiveOperationException {
    if (tag == Tag.REFERENCE) {
      return readReference();
    }
    descend(1);
    Object value =
        switch (tag) {
          case Tag.SERIAL -> readSerial();
          case Tag.SERIAL_REFERENCE -> readSerialReference();
          case Tag.WATCHED -> readCarried(read());
          case Tag.CONSTANT -> readConstant();
          case Tag.NAMED -> readNamed();
          case Tag.SURROGATE ->
              complete(reserve(), forms.surrogate(readClass()).restore(readPresent()));
          case Tag.LOCK -> complete(reserve(), new Object());
          default -> throw new MalformedException("a tag is unknown");
        };
    depth--;
    return value;
  }

  private @Nullable Object readReference() throws IOException {
    int handle = in.readInt();
    if (handle < 0 || handle >= handles) {
      throw new MalformedException("a reference leads nowhere");
    }
    if (open[handle]) {
      tables.noteCycle();
      if (objects[handle] == null) {
        objects[handle] = new Pending(null);
      }
    }
    return objects[handle];
  }

  private @Nullable Object readSerial() throws IOException, ReflectiveOperationException {
    if (level == streams.size()) {
      streams.add(new SerialInput(this, envelope.streams().get(level)));
    }
    return streams.get(level).readRoot();
  }

  private @Nullable Object readSerialReference() throws IOException, ReflectiveOperationException {
    int stream = in.readInt();
    if (stream < level) {
      tables.noteCycle(); // That stream may be in the middle of this very object.
    }
    return streams.get(stream).readRoot();
  }

  private @Nullable Object readCarried(@Nullable Object object)
      throws IOException, ReflectiveOperationException {
    if (trial != null) {
      trial.watched(object);
    }
    for (int index = in.readInt(); index >= 0; index = in.readInt()) {
      Field field = Layout.of(readClass()).watched.get(index);
      tables.noteCycle(); // The content may refer to the object, which still lacks this field.
      Object content = read();
      if (field.getDeclaringClass().isInstance(object)) {
        field.set(object, content);
      }
    }
    return object;
  }

  /** A constant can differ between processes, and then the copy is what the writer meant. */
  private @Nullable Object readConstant() throws IOException, ReflectiveOperationException {
    Object constant = Constants.ofType(readClass()).named(in.readText());
    Object copy = readOrPending();
    if (constant == null || copy == null || copy instanceof Pending) {
      return constant != null && copy != null ? constant : copy;
    }
    if (constants == null) {
      constants = new IdentityHashMap<>(4);
    }
    if (constants.get(copy) != constant && Comparison.inContent(constant, copy) != null) {
      return copy;
    }
    constants.put(copy, constant);
    return constant;
  }

  private Object readNamed() throws IOException {
    Class<?> host = readClass();
    Object constant = Constants.opaqueIn(host).named(in.readText());
    if (constant == null) {
      throw new MalformedException(host.getName() + " has no such constant");
    }
    return constant;
  }

  private int reserve() {
    if (handles == objects.length) {
      objects = Arrays.copyOf(objects, 4 * handles);
      open = Arrays.copyOf(open, 4 * handles);
    }
    open[handles] = true;
    return handles++;
  }

  private @Nullable Object complete(int handle, @Nullable Object object)
      throws MalformedException, IllegalAccessException {
    if (objects[handle] instanceof Pending pending) {
      pending.complete(object);
    }
    objects[handle] = object;
    open[handle] = false;
    return object;
  }

  private void descend(int levels) throws MalformedException {
    depth += levels;
    if (!Stacks.allows(depth, room)) {
      throw new MalformedException("it is nested too deeply");
    }
  }
}
