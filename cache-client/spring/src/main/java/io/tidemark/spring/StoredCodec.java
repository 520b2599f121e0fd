package io.tidemark.spring;

import static java.util.Objects.requireNonNull;

import io.tidemark.client.ValueCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * One cache's values, which can be of several types.
 *
 * <pre>
 * untagged:1  (type:8  value)?
 * </pre>
 */
final class StoredCodec implements ValueCodec<Stored> {
  private static final int HEADER = 1 + Long.BYTES;

  /**
   * The first byte of an untagged value that {@linkplain Stored#diesWithAnyTag dies with any tag}.
   */
  private static final byte GUARDED = 2;

  private final ValueTypes types;
  private final Set<ValueTypes.Known> declared = new CopyOnWriteArraySet<>();
  private final @Nullable Boolean copyOnRead;
  private final ValueCodec<Object> serialization =
      Frozen.serialization(ClassUtils.getDefaultClassLoader());

  StoredCodec(ValueTypes types, @Nullable Boolean copyOnRead) {
    this.types = types;
    this.copyOnRead = copyOnRead;
  }

  /** A method keeps values of this type here, so one that is put may be of it too. */
  void declare(ValueTypes.Known type) {
    declared.add(type);
  }

  boolean isUsedByAMethod() {
    return !declared.isEmpty();
  }

  /** What to cache for a value that its maker keeps. Null if it needs copying, and cannot be. */
  @Nullable Stored detach(Stored made) {
    Object value = made.value;
    if (value == null || !needsCopies(value)) {
      return made;
    }
    List<ValueCodec<Object>> codecs = new ArrayList<>();
    candidates(made, value).forEach(type -> codecs.add(type.codec()));
    codecs.add(serialization);
    for (ValueCodec<Object> codec : codecs) {
      try {
        Frozen frozen = new Frozen(codec, codec.encode(value).clone());
        return new Stored(frozen.thaw(), made.declared, made.untagged, frozen);
      } catch (IOException | RuntimeException | StackOverflowError refused) {
        // If the next cannot take it either, the client logs why.
      }
    }
    return null;
  }

  private boolean needsCopies(Object value) {
    return copyOnRead != null ? copyOnRead : !Immutability.of(value);
  }

  @Override
  public byte[] encode(Stored stored) throws IOException {
    byte untagged = (byte) (stored.untagged ? (stored.diesWithAnyTag ? GUARDED : 1) : 0);
    Object value = stored.value;
    if (value == null) {
      return new byte[] {untagged};
    }
    IOException first = null;
    for (ValueTypes.Known type : candidates(stored, value)) {
      try {
        byte[] bytes = type.codec().encode(value);
        return ByteBuffer.allocate(HEADER + bytes.length)
            .put(untagged)
            .putLong(type.id())
            .put(bytes)
            .array();
      } catch (IOException | RuntimeException e) {
        if (first == null) {
          first = e instanceof IOException unfaithful ? unfaithful : new IOException(e);
        }
      }
    }
    throw requireNonNull(first);
  }

  /**
   * A codec refuses a value that it would not bring back as it is, so the first that takes it is
   * right.
   */
  private Set<ValueTypes.Known> candidates(Stored stored, Object value) {
    Set<ValueTypes.Known> candidates = new LinkedHashSet<>();
    if (stored.declared != null) {
      candidates.add(stored.declared);
    } else {
      declared.stream().filter(type -> type.raw().isInstance(value)).forEach(candidates::add);
    }
    candidates.add(types.ofValue(value));
    return candidates;
  }

  @Override
  public Stored decode(byte[] bytes) throws IOException {
    Stored stored = decodeValue(bytes);
    stored.diesWithAnyTag = bytes[0] == GUARDED;
    return stored;
  }

  private Stored decodeValue(byte[] bytes) throws IOException {
    boolean untagged = bytes[0] != 0;
    if (bytes.length == 1) {
      return new Stored(null, null, untagged);
    }
    ValueTypes.Known type = types.withId(ByteBuffer.wrap(bytes).getLong(1));
    if (type == null) {
      throw new IOException("its type is not one that this application has declared or cached");
    }
    byte[] body = Arrays.copyOfRange(bytes, HEADER, bytes.length);
    Object value = type.codec().decode(body);
    return new Stored(
        value, type, untagged, needsCopies(value) ? new Frozen(type.codec(), body) : null);
  }

  @Override
  public String format() {
    return "spring";
  }
}
