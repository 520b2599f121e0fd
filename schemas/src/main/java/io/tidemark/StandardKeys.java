package io.tidemark;

import java.math.BigInteger;
import java.util.Set;
import java.util.UUID;

final class StandardKeys {
  /** Key types whose {@code toString} is specified, and the same in other languages. */
  static final Set<Class<?>> PRINTABLE =
      Set.of(
          String.class,
          UUID.class,
          BigInteger.class,
          Long.class,
          long.class,
          Integer.class,
          int.class,
          Short.class,
          short.class,
          Byte.class,
          byte.class);

  private StandardKeys() {}
}
