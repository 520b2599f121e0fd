package io.tidemark.differential.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.Receipt;
import io.tidemark.client.Tidemark;
import jakarta.persistence.EntityManagerFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.hibernate.SessionFactory;
import org.springframework.context.ConfigurableApplicationContext;

/** One case on one side, whose two instances are called A and B. */
public final class Run {
  /** The first of a thousand keys that no other case uses. It is the same on both sides. */
  public final int id;

  public final Source source;

  private final Deployment deployment;
  private final List<String> observations = new ArrayList<>();

  Run(Deployment deployment, int id) {
    this.deployment = deployment;
    this.id = id;
    source = deployment.source;
    source.reset();
    hear();
  }

  public <T> T a(Class<T> bean) {
    return deployment.instances.get(0).getBean(bean);
  }

  public <T> T b(Class<T> bean) {
    return deployment.instances.get(deployment.instances.size() - 1).getBean(bean);
  }

  /** Starts one more instance, which the case stops. */
  public ConfigurableApplicationContext startAnother() {
    ConfigurableApplicationContext instance = deployment.start();
    deployment.awaitReady(instance);
    return instance;
  }

  /** Asserts that a read gives {@code expected} on A, and then on B. */
  public <T> void expectOnBoth(Class<T> bean, Function<T, ?> read, Object expected) {
    assertThat((Object) read.apply(a(bean))).as("on A").isEqualTo(expected);
    assertThat((Object) read.apply(b(bean))).as("on B").isEqualTo(expected);
  }

  /** Notes something that must be the same on both sides. */
  public void observe(String what, Object value) {
    observations.add(what + ": " + text(value));
  }

  /**
   * Checks the loads since the last check. {@code RedisCacheManager} must have made exactly this
   * many, and Tidemark no more.
   */
  public void expectLoads(String when, int loads) {
    expectLoads(when, loads, 0);
  }

  /** The same, where one of the documented exceptions allows Tidemark {@code extra} loads. */
  public void expectLoads(String when, int loads, int extra) {
    int actual = source.takeLoads();
    if (deployment.side == Side.TIDEMARK) {
      assertThat(actual).as("loads %s", when).isLessThanOrEqualTo(loads + extra);
    } else if (deployment.side != Side.UNCACHED) {
      assertThat(actual).as("loads %s", when).isEqualTo(loads);
    }
  }

  /** Leaves the loads so far, such as those of a warm-up, out of the next check. */
  public void forgetLoads() {
    source.takeLoads();
  }

  /** The statements that Hibernate has run in A. */
  public long queriesOfA() {
    return a(EntityManagerFactory.class)
        .unwrap(SessionFactory.class)
        .getStatistics()
        .getPrepareStatementCount();
  }

  /** Waits until A and B have heard of every write, and returns the number of new events. */
  public int hear() {
    if (deployment.side != Side.TIDEMARK) {
      return 0;
    }
    List<Receipt> receipts = Servers.get().newReceipts();
    deployment.instances.stream()
        .map(instance -> instance.getBean(Tidemark.class))
        .flatMap(client -> receipts.stream().map(r -> client.awaitAsync(r, Duration.ofSeconds(10))))
        .toList()
        .forEach(applied -> applied.join());
    return receipts.size();
  }

  /** The text of what an action returns, or the class of what it throws. */
  public static String outcome(Callable<?> action) {
    try {
      return text(action.call());
    } catch (Exception e) {
      return e.getClass().getSimpleName();
    }
  }

  /** A snapshot that later changes to the value do not reach. */
  public static String text(Object value) {
    String wrapped = Arrays.deepToString(new Object[] {value});
    return wrapped.substring(1, wrapped.length() - 1);
  }

  List<String> observations() {
    return observations;
  }
}
