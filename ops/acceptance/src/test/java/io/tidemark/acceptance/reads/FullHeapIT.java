package io.tidemark.acceptance.reads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.SslOptions;
import io.netty.util.internal.ThreadExecutorMap;
import io.tidemark.Invalidation;
import io.tidemark.acceptance.Fixture;
import io.tidemark.acceptance.Region;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.redis.RedisAddress;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;
import io.tidemark.stack.Topology;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A request exhausts a read service's heap while invalidations arrive. */
class FullHeapIT extends Fixture {
  private static final int KEYS = 100;

  @Test
  @Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void theInstanceRecoversAndHasMissedNothing() throws Exception {
    Region region = Region.shared(Topology.STANDALONE);
    Process service =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx48m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Service.class.getName(),
                region.redis.uri(),
                name)
            .redirectError(Path.of("target", "full-heap.log").toFile())
            .start();
    own(() -> service.destroyForcibly().waitFor());
    var replies = new BufferedReader(new InputStreamReader(service.getInputStream(), UTF_8));
    assertThat(replies.readLine()).isEqualTo("filling");

    for (int key : keys(KEYS)) {
      region.publisher.publish(Invalidation.builder().key(name, key).build()).join();
    }
    assertThat(replies.readLine()).isEqualTo("freed");
    new PrintStream(service.getOutputStream(), true, UTF_8).println();

    assertThat(replies.readLine()).isEqualTo("stale 0, from Redis 1, blind false, problem null");
  }

  @Test
  void aLinkWhoseIoThreadHasEndedConnectsAgainOnNewOnes() {
    RedisAddress address = RedisAddress.parse(Region.shared(Topology.STANDALONE).redis.uri());
    RedisLink link = own(new RedisLink(address, SslOptions.create(), Duration.ofSeconds(10)));
    link.connect();

    link.onIoThread(
        () -> {
          var unused = ThreadExecutorMap.currentExecutor().shutdownGracefully(0, 1, SECONDS);
        });

    await().until(link::connect);
    assertThat(Replies.await(link.commands().ping())).isEqualTo("PONG");
  }

  static final class Service {
    private static Object ballast;

    private Service() {}

    public static void main(String[] arguments) throws IOException {
      try (Tidemark tidemark =
          Tidemark.builder().redis(arguments[0]).namespace(Region.NAMESPACE).build()) {
        TaggedCache<Integer, Integer> cache =
            tidemark.cache(arguments[1], Integer.class, Integer.class).build();
        List<Integer> keys = keys(KEYS);
        keys.forEach(key -> cache.get(key, (k, load) -> 1));
        cache.get(-1, (key, load) -> 1);
        System.out.println("filling");
        exhaustHeap();
        System.out.println("freed");

        var unused = System.in.read(); // Every event has been acknowledged.
        long published = System.nanoTime();
        await()
            .atMost(30, SECONDS)
            .until(() -> System.nanoTime() - published > tidemark.health().staleness().toNanos());
        long stale = keys.stream().filter(key -> cache.get(key, (k, load) -> 2) == 1).count();
        var cold = tidemark.cache(arguments[1], Integer.class, Integer.class).build();
        Integer fromRedis =
            await().atMost(20, SECONDS).until(() -> cold.getIfPresent(-1), Objects::nonNull);

        System.out.printf(
            "stale %d, from Redis %d, blind %s, problem %s%n",
            stale, fromRedis, tidemark.health().blind(), tidemark.health().problem());
      }
    }

    private static void exhaustHeap() {
      long end = System.nanoTime() + SECONDS.toNanos(3);
      for (int size = 1 << 16; System.nanoTime() - end < 0; ) {
        try {
          Object[] more = new Object[size];
          more[0] = ballast;
          ballast = more;
        } catch (OutOfMemoryError full) {
          size = Math.max(1, size / 8);
        }
      }
      ballast = null;
    }
  }
}
