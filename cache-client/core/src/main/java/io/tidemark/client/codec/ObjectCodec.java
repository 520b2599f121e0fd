package io.tidemark.client.codec;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Encodes any object graph that it can bring back, and refuses the rest. It is thread-safe.
 *
 * <p>It decodes only the JDK's values, the classes that {@link #allow} has reached, and those that
 * it has itself encoded. So bytes never make it load a class, and a class whose fields have changed
 * is unknown to it.
 */
public final class ObjectCodec {
  /** Carrying a field can bring in more objects whose hooks lose fields, this many times over. */
  private static final int MAX_TRIALS = 8;

  private final KnownClasses known = new KnownClasses();
  private final Reachable reachable = new Reachable(known);
  private final Forms forms;

  public ObjectCodec(List<Surrogate> surrogates) {
    forms = new Forms(surrogates);
    for (Surrogate surrogate : surrogates) {
      known.admit(surrogate.getClass());
      surrogate.standInClasses().forEach(reachable::admitFrom);
    }
  }

  /**
   * Allows the classes that this type leads to through type arguments, fields, sealed subclasses,
   * {@code @JsonSubTypes} and serialisation proxies. It is cheap to repeat, and never throws.
   */
  public void allow(Type type) {
    reachable.admitFrom(type);
  }

  /**
   * Returns bytes that decode to an object which behaves the same, and shares nothing mutable with
   * this one except the constants of its classes.
   *
   * @throws UnsupportedValueException if there are no such bytes
   */
  public byte[] encode(Object value) throws IOException {
    try {
      return Stacks.run(room -> encodeEitherWay(value, room));
    } catch (StackOverflowError e) {
      throw unsupported(value, e);
    }
  }

  /**
   * Returns a new copy of the value.
   *
   * @throws UnknownClassException if it holds a class that is not allowed, or has changed
   * @throws IOException if the bytes are damaged
   */
  public Object decode(byte[] bytes) throws IOException {
    try {
      return Stacks.run(room -> decode(bytes, room));
    } catch (VirtualMachineError e) {
      // A hook may allocate whatever a damaged count tells it to.
      throw new MalformedException(MalformedException.describe(e));
    }
  }

  private Object decode(byte[] bytes, int room) throws IOException {
    try {
      GraphReader reader = new GraphReader(Envelope.open(bytes), forms, known, null, room);
      Object value = reader.readValue();
      reader.tables.settle();
      return value;
    } catch (UnknownClassException | MalformedException e) {
      throw e;
    } catch (Exception | LinkageError | AssertionError e) {
      throw new MalformedException(MalformedException.describe(e));
    }
  }

  private byte[] encodeEitherWay(Object value, int room) throws UnsupportedValueException {
    try {
      return encode(value, false, room);
    } catch (UnsupportedValueException first) {
      try {
        return encode(value, true, room);
      } catch (UnsupportedValueException second) {
        throw first;
      }
    }
  }

  private byte[] encode(Object value, boolean preferSerial, int room)
      throws UnsupportedValueException {
    Set<Field> carried = new HashSet<>();
    try {
      for (int trials = 1; ; trials++) {
        GraphWriter writer = new GraphWriter(forms, known, preferSerial, carried, room);
        byte[] bytes = writer.writeValue(value);
        Trial trial = new Trial();
        GraphReader reader = new GraphReader(Envelope.open(bytes), forms, known, trial, room);
        reader.readValue();
        Set<Field> lost = trial.lostFields(writer.watched);
        if (lost.isEmpty()) {
          reader.tables.settle();
          trial.check(writer.watched, reader.tables.sawCycle());
          return bytes;
        }
        if (!carried.addAll(lost) || trials == MAX_TRIALS) {
          throw new MalformedException("its hooks do not restore " + names(lost));
        }
      }
    } catch (Refusal refusal) {
      throw refusal.in(value);
    } catch (Exception | LinkageError | AssertionError e) {
      throw unsupported(value, e);
    }
  }

  private static UnsupportedValueException unsupported(Object value, Throwable failure) {
    return new UnsupportedValueException(
        "A %s would not come back as it is: %s. Change that, or cache a simpler copy of its data"
            .formatted(value.getClass().getTypeName(), MalformedException.describe(failure)));
  }

  private static String names(Set<Field> fields) {
    return fields.stream()
        .map(field -> field.getDeclaringClass().getName() + '.' + field.getName())
        .sorted()
        .collect(Collectors.joining(", "));
  }
}
