package io.tidemark.client.codec;

import static io.tidemark.client.codec.RoundTrip.codec;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import org.junit.jupiter.api.Test;

/**
 * A generated graph comes back faithful, as judged without any of the codec's code, or is refused.
 */
class GraphPropertyTest {
  private static final int SEEDS = Integer.getInteger("graph.seeds", 3000);

  @Test
  void graphWithoutCyclesIsAlwaysAccepted() {
    assertThat(refusals(false)).isZero();
  }

  @Test
  void awkwardGraphIsFaithfulOrRefused() {
    assertThat(refusals(true)).isBetween(1, SEEDS / 5);
  }

  private static int refusals(boolean awkward) {
    ObjectCodec writer = codec();
    ObjectCodec reader = codec();
    List.of(Graphs.class.getDeclaredClasses()).forEach(reader::allow);
    int refused = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Object value = new Graphs(seed, awkward).value();
      try {
        new Oracle().match(value, reader.decode(writer.encode(value)));
      } catch (UnsupportedValueException e) {
        refused++;
      } catch (Exception | AssertionError e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
    return refused;
  }

  /** Walks both graphs through their public faces. Mutable objects must pair off one to one. */
  private static final class Oracle {
    private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();
    private final IdentityHashMap<Object, Object> originals = new IdentityHashMap<>();

    void match(Object value, Object copy) {
      if (value == null || value instanceof Comparable) {
        assertThat(copy).isEqualTo(value);
        return;
      }
      assertThat(copy.getClass()).isEqualTo(value.getClass());
      boolean mutable =
          !(value instanceof Record
              || value instanceof Optional
              || value.getClass().getName().contains("Immutable"));
      if (mutable) {
        Object known = copies.put(value, copy);
        assertThat(copy != value && (known == null || known == copy)).isTrue();
        if (known != null) {
          return;
        }
        assertThat(originals.put(copy, value) == null).isTrue();
      }
      matchContent(value, copy);
    }

    private void matchContent(Object value, Object copy) {
      if (value instanceof Graphs.Node a && copy instanceof Graphs.Node b) {
        assertThat(b.id).isEqualTo(a.id);
        match(a.first, b.first);
        match(a.second, b.second);
      } else if (value instanceof Graphs.Pair a && copy instanceof Graphs.Pair b) {
        match(a.left(), b.left());
        match(a.right(), b.right());
      } else if (value instanceof Optional<?> a && copy instanceof Optional<?> b) {
        match(a.orElseThrow(), b.orElseThrow());
      } else if (value instanceof Object[] a && copy instanceof Object[] b) {
        matchInOrder(Arrays.asList(a), Arrays.asList(b));
      } else if (value instanceof Map<?, ?> a && copy instanceof Map<?, ?> b) {
        matchKeys(a.keySet(), b.keySet());
        a.forEach((key, content) -> match(content, b.get(key)));
        if (a instanceof LinkedHashMap || a instanceof SortedMap) {
          matchInOrder(a.keySet(), b.keySet());
        }
      } else if (value instanceof Set<?> a && copy instanceof Set<?> b) {
        matchKeys(a, b);
      } else {
        matchInOrder((Collection<?>) value, (Collection<?>) copy);
        if (value instanceof Graphs.Bag a && copy instanceof Graphs.Bag b) {
          match(a.extra, b.extra);
        }
      }
    }

    private void matchKeys(Set<?> keys, Set<?> copy) {
      assertThat(copy.size()).isEqualTo(keys.size());
      for (Object key : keys) {
        assertThat(copy.contains(key)).isTrue();
        match(key, copy.stream().filter(key::equals).findAny().orElseThrow());
      }
    }

    private void matchInOrder(Collection<?> elements, Collection<?> copy) {
      assertThat(copy.size()).isEqualTo(elements.size());
      Iterator<?> others = copy.iterator();
      elements.forEach(element -> match(element, others.next()));
    }
  }
}
