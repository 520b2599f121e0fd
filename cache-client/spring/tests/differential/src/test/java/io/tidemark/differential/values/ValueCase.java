package io.tidemark.differential.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Run;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Takes one cached method through a miss on A, and hits on A and B. Each caller looks at what it
 * got and then changes it, and every look must give what the first one gave.
 */
final class ValueCase<B, V> {
  private final Class<B> bean;
  private final BiFunction<B, Integer, V> method;
  private Function<V, ?> look = value -> value;
  private Consumer<V> change = value -> {};

  private ValueCase(Class<B> bean, BiFunction<B, Integer, V> method) {
    this.bean = bean;
    this.method = method;
  }

  static <B, V> ValueCase<B, V> of(Class<B> bean, BiFunction<B, Integer, V> method) {
    return new ValueCase<>(bean, method);
  }

  /** What callers do with the value. The results are compared as text. */
  ValueCase<B, V> look(Function<V, ?> look) {
    this.look = look;
    return this;
  }

  /** A change that each caller makes. If the value refuses it, its copies must refuse it too. */
  ValueCase<B, V> change(Consumer<V> change) {
    this.change = change;
    return this;
  }

  /** Both managers load it once for the two instances. */
  void isSharedAsOnRedis() {
    Map<Run, Boolean> copiesAreEqual = new LinkedHashMap<>();
    Differential.SHARED.compareWithRedis(run -> copiesAreEqual.put(run, play(run, 1)));
    // Not the reverse, since an immutable value may be shared where Redis makes a copy.
    assertThat(List.copyOf(copiesAreEqual.values()))
        .as("whether B's value equals A's, on RedisCacheManager and on Tidemark")
        .isNotEqualTo(List.of(true, false));
  }

  /** {@code RedisCacheManager} cannot pass this case. Tidemark loads it once for both. */
  void isShared() {
    Differential.SHARED.compareWithUncached(run -> play(run, 1));
  }

  /** {@code RedisCacheManager} refuses it. Tidemark loads it at most once in each instance. */
  void isCached() {
    Differential.SHARED.compareWithUncached(run -> play(run, 2));
  }

  /** Tidemark may leave it uncached, and must not return anything that behaves differently. */
  void isFaithfulOrUncached() {
    Differential.SHARED.compareWithUncached(run -> play(run, 5));
  }

  private boolean play(Run run, int loads) {
    B a = run.a(bean);
    B b = run.b(bean);
    // An instance may load once for each class that it has not seen.
    method.apply(a, 1);
    method.apply(b, 2);
    run.forgetLoads();

    long queries = run.queriesOfA();
    V loaded = method.apply(a, 3);
    assertThat(loaded == run.source.lastLoaded())
        .withFailMessage("the caller who loaded did not get the object that the method returned")
        .isTrue();
    run.observe("queries of the miss", run.queriesOfA() - queries);
    V firstOfB = method.apply(b, 3);
    boolean equal = Objects.deepEquals(loaded, firstOfB);

    String expected = use(loaded);
    run.observe("the value", expected);
    assertThat(use(method.apply(a, 3))).as("a hit on A").isEqualTo(expected);
    assertThat(use(firstOfB)).as("the first read on B").isEqualTo(expected);
    assertThat(use(method.apply(b, 3))).as("the second read on B").isEqualTo(expected);
    assertThat(use(method.apply(a, 3))).as("the second hit on A").isEqualTo(expected);
    run.expectLoads("for five reads", loads);
    return equal;
  }

  private String use(V value) {
    String seen = Run.text(look.apply(value));
    return seen
        + ", change: "
        + Run.outcome(Executors.callable(() -> change.accept(value), "done"));
  }

  /** Several looks at once. */
  static Object[] all(Object... looks) {
    return looks;
  }
}
