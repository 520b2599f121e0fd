package io.tidemark.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.SslOptions;
import io.tidemark.Namespace;
import io.tidemark.Target;
import io.tidemark.client.Tidemark;
import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.Layout;
import io.tidemark.protocol.LogKeys;
import io.tidemark.protocol.TargetId;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.redis.RedisAddress;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.RedisLogReader;
import io.tidemark.redis.Replies;
import io.tidemark.stack.InvalidatorProcess;
import io.tidemark.stack.KafkaBroker;
import io.tidemark.stack.Postgres;
import io.tidemark.stack.RedisDeployment;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.awaitility.Awaitility;

/** One region's real servers, and ways to look inside them that do not go through the client. */
public final class Region implements AutoCloseable {
  public static final String NAMESPACE = "shop";

  private static final AtomicInteger NUMBER = new AtomicInteger();
  private static final Map<Topology, Region> SHARED = new EnumMap<>(Topology.class);
  private static final Path ROOT = Path.of("target", "servers", "" + ProcessHandle.current().pid());
  private static KafkaBroker kafka;
  private static Postgres postgres;

  static {
    Awaitility.setDefaultTimeout(30, SECONDS);
    Awaitility.setDefaultPollDelay(Duration.ZERO);
    Awaitility.setDefaultPollInterval(Duration.ofMillis(20));
    Awaitility.pollInSameThread();
  }

  public final String namespace;
  public final RedisDeployment redis;
  public final InvalidatorProcess invalidator;
  public final InvalidationPublisher publisher;
  private final RedisLink link;

  public Region(
      String namespace, Topology topology, RedisOptions options, String... invalidatorExtras) {
    this.namespace = namespace;
    redis = RedisDeployment.start(newFolder(), topology, options);
    invalidator = startInvalidator(invalidatorExtras);
    publisher =
        InvalidationPublisher.builder().kafka(kafka().bootstrap()).namespace(namespace).build();
    link =
        new RedisLink(RedisAddress.parse(redis.uri()), SslOptions.create(), Duration.ofSeconds(10));
  }

  /** Regions of one namespace that last for the whole run. Tests leave them working. */
  public static synchronized Region shared(Topology topology) {
    RedisOptions options = RedisOptions.defaults().proxied();
    return SHARED.computeIfAbsent(
        topology, kind -> new Region(NAMESPACE, kind, options, "purge: {sweepInterval: 1s}"));
  }

  public static synchronized KafkaBroker kafka() {
    if (kafka == null) {
      kafka = KafkaBroker.start(newFolder());
    }
    return kafka;
  }

  public static synchronized Postgres postgres() {
    if (postgres == null) {
      postgres = Postgres.start(newFolder());
    }
    return postgres;
  }

  public static Path newFolder() {
    return ROOT.resolve("" + NUMBER.incrementAndGet());
  }

  public InvalidatorProcess startInvalidator(String... extras) {

    return InvalidatorProcess.start(
        newFolder(), "test", namespace, kafka().bootstrap(), redis.uri(), extras);
  }

  /** Redis gets longer than usual, so that a busy machine or a held reply is not an outage. */
  public Tidemark.Builder client() {
    return Tidemark.builder()
        .redis(redis.uri())
        .namespace(namespace)
        .redisTimeout(Duration.ofSeconds(10));
  }

  public RedisLink link() {
    link.connect();
    return link;
  }

  public void reconnect() {
    link.disconnect();
  }

  public LogKeys logKeys() {
    return new LogKeys(new Namespace(namespace));
  }

  public Head head() {
    return new RedisLogReader(link(), logKeys()).head();
  }

  /** Returns when the head says that everything now in the log has been purged. */
  public void awaitPurge() {
    long seq = awaitHead(head -> true).seq();
    awaitHead(head -> head.purged() >= seq);
  }

  public Head awaitHead(Predicate<Head> condition) {
    return await()
        .ignoreExceptions()
        .until(this::head, head -> head != null && condition.test(head));
  }

  public Bucket bucketOf(String cache, Object key) {
    return new Layout(new Namespace(namespace), head().buckets()).bucketOf(id(cache, key));
  }

  public byte[] entryKey(String cache, Object key) {
    return bucketOf(cache, key).entry(id(cache, key));
  }

  public boolean holds(String cache, Object key) {
    return Replies.await(link().commands().exists(entryKey(cache, key))) == 1;
  }

  /** The keys, on any primary, whose name holds {@code text}. */
  public List<String> keysContaining(String text) {
    List<String> keys = new ArrayList<>();
    ScanArgs args = ScanArgs.Builder.matches("*" + text + "*").limit(1000);
    for (var primary : link().primaries()) {
      for (ScanCursor cursor = ScanCursor.INITIAL; !cursor.isFinished(); ) {
        var page = Replies.await(primary.scan(cursor, args));
        page.getKeys().forEach(key -> keys.add(new String(key, UTF_8)));
        cursor = page;
      }
    }
    return keys.stream().distinct().toList();
  }

  public List<String> entriesOf(String cache) {
    return keysContaining("}:k:" + cache.length() + ":" + cache + ":");
  }

  public void onEveryPrimary(String... command) {
    redis.primaries().forEach(node -> node.call(command));
  }

  public long counter(String name) {
    return invalidator
        .getJson("/metrics")
        .required("counters")
        .required(name)
        .required("count")
        .asLong();
  }

  public String invalidatorLog() throws IOException {
    return Files.readString(invalidator.log());
  }

  private static TargetId id(String cache, Object key) {
    return TargetId.of(new Target.Key(cache, key.toString()));
  }

  @Override
  public void close() {
    link.close();
    publisher.close(Duration.ZERO);
    invalidator.close();
    redis.close();
  }
}
