package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.SslOptions;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.redis.Placement;
import io.tidemark.stack.InvalidatorProcess;
import io.tidemark.stack.Ports;
import io.tidemark.stack.RedisDeployment;
import io.tidemark.stack.RedisNode;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways of reaching Redis. */
class ConnectionIT extends Fixture {
  @Test
  void sentinelIsRecognisedAndFollowedToANewPrimary() {
    Region region = own(new Region(marker, Topology.SENTINEL, RedisOptions.defaults()));
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);
    cache.get(1, database.loader(tag));
    assertThat(region.holds(name, 1)).isTrue();

    region.redis.primaries().get(0).kill();
    database.write(1);
    applied(region.publisher.invalidateTags(tag), instance);

    assertThat(cache.get(1, database.loader(tag))).isEqualTo(2);
  }

  @Test
  void clusterIsFollowedToNewPrimariesWithoutLosingEntries() {
    Region region =
        own(new Region(marker, Topology.CLUSTER, RedisOptions.defaults().replicasPerPrimary(1)));
    Tidemark instance = instance(region);
    cache(instance).getAll(keys(100), database.bulkLoader(tag));
    cache(instance).get(-1, database.loader());
    List<RedisNode> replicas = new ArrayList<>(region.redis.nodes());
    replicas.removeAll(region.redis.primaries());

    // The old primaries stay up as replicas, and have to be left for the new ones.
    for (RedisNode replica : replicas) {
      replica.call("CLUSTER", "FAILOVER");
      await().until(() -> region.redis.primaries().contains(replica));
    }
    applied(region.publisher.invalidateTags(tag), instance);
    region.reconnect();
    region.awaitPurge();

    assertThat(region.entriesOf(name)).hasSize(1);
    await().until(() -> cache(instance).getIfPresent(-1) != null);
  }

  @Test
  void clusterIsFoundThroughAnySeedThatAnswers() {
    Region region = Region.shared(Topology.CLUSTER);
    String seeds = " 127.0.0.1:" + Ports.free() + ", " + region.redis.uri() + "\n";
    cache(own(region.client().redis(seeds).build())).get(1, database.loader());

    assertThat(region.holds(name, 1)).isTrue();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> region.client().redis(region.redis.uri() + "/3").build())
        .withMessageContaining("is a Cluster, which has no database 3");
  }

  @Test
  void scanIsNotTrustedWhileASlotIsMoving() {
    Region region = Region.shared(Topology.CLUSTER);
    RedisNode first = region.redis.nodes().get(0);
    Placement before = Placement.of(region.link());
    assertThat(before.settled()).isTrue();

    first.call(
        "CLUSTER",
        "SETSLOT",
        "1",
        "MIGRATING",
        region.redis.nodes().get(1).call("CLUSTER", "MYID"));
    try {
      assertThat(Placement.of(region.link()).settled()).isFalse();
    } finally {
      first.call("CLUSTER", "SETSLOT", "1", "STABLE");
    }
    assertThat(Placement.of(region.link())).isEqualTo(before);
  }

  @Test
  void environmentsInDifferentDatabasesDoNotHearEachOther() {
    Region region = Region.shared(Topology.STANDALONE);
    Tidemark inZero = instance(region);
    Tidemark inOne = own(region.client().redis(region.redis.uri() + "/1").build());
    TaggedCache<Integer, Integer> cache = cache(inOne);
    cache.get(1, database.loader(tag));

    applied(region.publisher.invalidateTags(tag), inZero);
    region.awaitPurge();

    assertThat(cache.getIfPresent(1)).isEqualTo(1);
    assertThat(region.holds(name, 1)).isFalse();
  }

  /** The users are those of the manual, so that what it says is enough is shown to be. */
  @Test
  void tlsAndTheLeastAclsAreEnough(@TempDir Path dir) throws Exception {
    writeCertificate(dir);
    Path certificate = dir.resolve("cert.pem");
    int port = Ports.free();
    RedisOptions options =
        RedisOptions.defaults()
            .config(
                "tls-port " + port,
                "tls-cert-file \"" + certificate + '"',
                "tls-key-file \"" + dir.resolve("key.pem") + '"',
                "tls-auth-clients no",
                aclFromTheManual("tidemark-client"),
                aclFromTheManual("tidemark-invalidator"));
    RedisDeployment redis =
        own(RedisDeployment.start(Region.newFolder(), Topology.STANDALONE, options));
    String address = "rediss://%s:%s@127.0.0.1:" + port;
    own(
        InvalidatorProcess.start(
            Region.newFolder(),
            "test",
            Region.NAMESPACE,
            Region.kafka().bootstrap(),
            address.formatted("tidemark-invalidator", "PASSWORD"),
            "-Ddw.redis.caFile=" + certificate,
            "purge: {sweepInterval: 100ms}"));
    Tidemark.Builder client =
        Tidemark.builder()
            .namespace(Region.NAMESPACE)
            .redisTimeout(PATIENCE)
            .redis(address.formatted("tidemark-client", "PASSWORD"));
    assertThatIllegalArgumentException()
        .isThrownBy(client::build)
        .withMessageContaining("certification path");
    Tidemark instance =
        own(
            client
                .redisTls(SslOptions.builder().trustManager(certificate.toFile()).build())
                .build());

    cache(instance).get(1, database.loader(tag, tag + "other"));
    assertThat(cache(instance).getIfPresent(1)).isEqualTo(1);
    applied(Region.shared(Topology.STANDALONE).publisher.invalidateTags(tag), instance);
    var node = redis.primaries().get(0);
    await().until(() -> node.call("KEYS", "*" + marker + "*").isBlank());
    assertThat(node.call("ACL", "LOG")).isBlank();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> client.redis(address.formatted("tidemark-client", "hunter2")).build())
        .withMessageContaining("WRONGPASS")
        .withMessageNotContaining("hunter2");
  }

  private static String aclFromTheManual(String user) throws Exception {
    return Files.readAllLines(Path.of("../../docs/invalidator.md")).stream()
        .filter(line -> line.startsWith("user " + user + " "))
        .findFirst()
        .orElseThrow();
  }

  private static void writeCertificate(Path dir) throws Exception {
    Path store = dir.resolve("store.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Process made =
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-alias",
                "redis",
                "-keyalg",
                "EC",
                "-dname",
                "CN=redis",
                "-ext",
                "SAN=ip:127.0.0.1",
                "-storepass",
                "password",
                "-keystore",
                store.toString())
            .start();
    assertThat(made.waitFor()).isZero();
    char[] password = "password".toCharArray();
    KeyStore keys = KeyStore.getInstance(store.toFile(), password);
    writePem(dir.resolve("cert.pem"), "CERTIFICATE", keys.getCertificate("redis").getEncoded());
    writePem(dir.resolve("key.pem"), "PRIVATE KEY", keys.getKey("redis", password).getEncoded());
  }

  private static void writePem(Path file, String label, byte[] der) throws Exception {
    Files.writeString(
        file,
        "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(der)));
  }
}
