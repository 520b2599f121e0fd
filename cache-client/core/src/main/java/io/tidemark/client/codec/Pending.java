package io.tidemark.client.codec;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands for an object that its own content refers to, but which can only be made from that
 * content, such as a record. A plain field can wait for it, and nothing else can.
 */
final class Pending {
  private record Waiter(Object owner, Field field) {}

  private final List<Waiter> waiters = new ArrayList<>(0);

  /** The object as it is before its {@code readResolve}, which often returns that very object. */
  private final @Nullable Object unresolved;

  private boolean handedOut;

  Pending(@Nullable Object unresolved) {
    this.unresolved = unresolved;
  }

  void assignTo(Object owner, Field field) throws IllegalAccessException {
    waiters.add(new Waiter(owner, field));
    if (field.getType().isInstance(unresolved)) {
      field.set(owner, unresolved);
    }
  }

  /** For a holder that cannot wait. */
  Object now() throws MalformedException {
    if (unresolved == null) {
      throw cycle();
    }
    handedOut = true;
    return unresolved;
  }

  void complete(@Nullable Object object) throws MalformedException, IllegalAccessException {
    if (handedOut && object != unresolved) {
      throw cycle();
    }
    for (Waiter waiter : waiters) {
      waiter.field.set(waiter.owner, object);
    }
  }

  private static MalformedException cycle() {
    return new MalformedException(
        "a record or an immutable container holds itself, other than through a plain field");
  }
}
