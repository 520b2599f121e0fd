package io.tidemark.spring;

import io.tidemark.client.ValueCodec;
import io.tidemark.client.codec.ObjectCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The values of an application's caches. Each flag says that its field is there.
 *
 * <pre>
 * flags:1  fingerprint:8?  type:8?  putAt:8?  checkedBy:8?  value?
 * </pre>
 */
final class StoredCodec implements ValueCodec<Stored> {
  private static final int FINGERPRINT = 1;
  private static final int TYPE = 2;
  private static final int PUT_AT = 4;
  private static final int CHECKED_BY = 8;
  private static final byte[] NULL = {};

  private final ObjectCodec objects;

  StoredCodec(ObjectCodec objects) {
    this.objects = objects;
  }

  @Override
  public byte[] encode(Stored stored) throws IOException {
    byte[] value = stored.value == null ? NULL : objects.encode(stored.value);
    int flags =
        (stored.fingerprint != 0 ? FINGERPRINT : 0)
            | (stored.type != Stored.UNDECLARED ? TYPE : 0)
            | (stored.isUntaggedPut() ? PUT_AT : 0)
            | (stored.checkedBy != Stored.UNCHECKED ? CHECKED_BY : 0);
    ByteBuffer out = ByteBuffer.allocate(1 + Long.BYTES * Integer.bitCount(flags) + value.length);
    out.put((byte) flags);
    if ((flags & FINGERPRINT) != 0) {
      out.putLong(stored.fingerprint);
    }
    if ((flags & TYPE) != 0) {
      out.putLong(stored.type);
    }
    if ((flags & PUT_AT) != 0) {
      out.putLong(stored.putAt);
    }
    if ((flags & CHECKED_BY) != 0) {
      out.putLong(stored.checkedBy);
    }
    return out.put(value).array();
  }

  @Override
  public Stored decode(byte[] bytes) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    int flags = in.get();
    long fingerprint = (flags & FINGERPRINT) != 0 ? in.getLong() : 0;
    long type = (flags & TYPE) != 0 ? in.getLong() : Stored.UNDECLARED;
    long putAt = (flags & PUT_AT) != 0 ? in.getLong() : Stored.TAGGED;
    long checkedBy = (flags & CHECKED_BY) != 0 ? in.getLong() : Stored.UNCHECKED;
    Object value =
        in.hasRemaining()
            ? objects.decode(Arrays.copyOfRange(bytes, in.position(), bytes.length))
            : null;
    return new Stored(value, fingerprint, type, putAt, checkedBy);
  }

  @Override
  public String format() {
    return "spring 2";
  }
}
