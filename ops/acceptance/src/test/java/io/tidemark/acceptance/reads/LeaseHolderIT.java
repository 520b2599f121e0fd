package io.tidemark.acceptance.reads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.acceptance.Caller;
import io.tidemark.acceptance.Fixture;
import io.tidemark.acceptance.Region;
import io.tidemark.client.Tidemark;
import io.tidemark.stack.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What becomes of a lease, and of all else that an instance holds, when time passes or it ends. */
class LeaseHolderIT extends Fixture {
  private final Region region = Region.shared(Topology.STANDALONE);

  /** Starts a load that lasts until its parent closes the pipe. */
  public static final class Holder {
    private Holder() {}

    public static void main(String[] arguments) throws IOException {
      Tidemark tidemark =
          Tidemark.builder()
              .redis(arguments[0])
              .namespace(arguments[1])
              .redisTimeout(PATIENCE)
              .build();
      // On a busy machine, build returns before it has connected, and a load would take no lease.
      await().atMost(PATIENCE).until(() -> !tidemark.health().blind());
      tidemark
          .cache(arguments[2], Integer.class, Integer.class)
          .build()
          .get(1, (key, load) -> System.in.read());
    }
  }

  @Test
  void leaseLastsWhileItsHolderLivesAndExpiresWhenItIsKilled() throws Exception {
    Process holder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Holder.class.getName(),
                region.redis.uri(),
                region.namespace,
                name)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    own(holder::destroyForcibly);
    await().until(() -> !leases().isEmpty());
    var options = instance(region).cache(name, Integer.class, Integer.class);
    var cache = options.loadTimeout(Duration.ofHours(1)).build();
    var waiter = Caller.start(() -> cache.get(1, database.loader()));

    // Longer than the lease's term.
    await().during(Duration.ofSeconds(4)).until(() -> database.reads() == 0);
    holder.destroyForcibly().waitFor();

    await().until(waiter.outcome()::isDone);
    assertThat(waiter.result()).isEqualTo(1);
    assertThat(leases()).isEmpty();
  }

  @Test
  void closeLeavesNoThreadConnectionLeaseOrMeter() throws Exception {
    assertThat(leases()).isEmpty();
    int connections = connections();
    ThreadGroup group = new ThreadGroup("instance");
    CompletableFuture<Metered> started = new CompletableFuture<>();
    Runnable use =
        () -> {
          Metered instance = Metered.of(region.client());
          var unused = cache(instance.tidemark()).getAsync(1, (k, l) -> new CompletableFuture<>());
          started.complete(instance);
        };
    new Thread(group, use).start();
    Metered instance = own(started.get());
    await().until(() -> leases().size() == 1);
    assertThat(threadsIn(group)).isNotEmpty();
    assertThat(connections()).isGreaterThan(connections);

    instance.close();

    assertThat(leases()).isEmpty();
    assertThat(instance.meters().getMeters()).isEmpty();
    await()
        .atMost(Duration.ofSeconds(10))
        .untilAsserted(() -> assertThat(threadsIn(group)).isEmpty());
    await().until(() -> connections() <= connections);
  }

  private static List<String> threadsIn(ThreadGroup group) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> group.equals(thread.getThreadGroup()))
        .map(Thread::getName)
        .filter(thread -> thread.startsWith("tidemark"))
        .toList();
  }

  private int connections() {
    return (int) region.redis.nodes().get(0).call("CLIENT", "LIST").lines().count();
  }

  private List<String> leases() {
    return region.keysContaining(":l:k:*" + name);
  }
}
