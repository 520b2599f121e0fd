package io.tidemark.client.codec;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;

/** The forms of arrays. */
final class ArrayForms {
  private ArrayForms() {}

  static void addTo(Builtins table) {
    table.<Object[]>object(
        Object[].class,
        (graph, array) -> {
          graph.writeClass(array.getClass().getComponentType());
          graph.writeAll(array);
        },
        (graph, handle) -> {
          Object[] array = (Object[]) Array.newInstance(graph.readClass(), graph.in.readCount());
          return graph.readInto(graph.publish(handle, array));
        });
    table.<byte[]>object(
        byte[].class,
        (graph, bytes) -> graph.out.writeBytes(bytes),
        (graph, handle) -> graph.in.readBytes());
    add(
        table,
        boolean[].class,
        1,
        (b, array) -> {
          for (boolean bit : array) {
            b.put((byte) (bit ? 1 : 0));
          }
        },
        (b, array) -> {
          for (int i = 0; i < array.length; i++) {
            array[i] = b.get() != 0;
          }
        });
    add(
        table,
        char[].class,
        2,
        (b, a) -> b.asCharBuffer().put(a),
        (b, a) -> b.asCharBuffer().get(a));
    add(
        table,
        short[].class,
        2,
        (b, a) -> b.asShortBuffer().put(a),
        (b, a) -> b.asShortBuffer().get(a));
    add(table, int[].class, 4, (b, a) -> b.asIntBuffer().put(a), (b, a) -> b.asIntBuffer().get(a));
    add(
        table,
        long[].class,
        8,
        (b, a) -> b.asLongBuffer().put(a),
        (b, a) -> b.asLongBuffer().get(a));
    add(
        table,
        float[].class,
        4,
        (b, a) -> b.asFloatBuffer().put(a),
        (b, a) -> b.asFloatBuffer().get(a));
    add(
        table,
        double[].class,
        8,
        (b, a) -> b.asDoubleBuffer().put(a),
        (b, a) -> b.asDoubleBuffer().get(a));
  }

  private static <A> void add(
      Builtins table,
      Class<A> type,
      int width,
      BiConsumer<ByteBuffer, A> put,
      BiConsumer<ByteBuffer, A> get) {
    table.<A>object(
        type,
        (graph, array) -> {
          ByteBuffer bytes = ByteBuffer.allocate(Math.multiplyExact(Array.getLength(array), width));
          put.accept(bytes, array);
          graph.out.writeBytes(bytes.array());
        },
        (graph, handle) -> {
          byte[] bytes = graph.in.readBytes();
          A array = type.cast(Array.newInstance(type.getComponentType(), bytes.length / width));
          get.accept(ByteBuffer.wrap(bytes), array);
          return array;
        });
  }
}
