package io.tidemark.acceptance.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lettuce.core.SslOptions;
import io.tidemark.acceptance.Fixture;
import io.tidemark.acceptance.Region;
import io.tidemark.client.Tidemark;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.publisher.Until;
import io.tidemark.stack.InvalidatorProcess;
import io.tidemark.stack.KafkaBroker;
import io.tidemark.stack.Ports;
import io.tidemark.stack.RedisDeployment;
import io.tidemark.stack.RedisNode;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TLS and authentication throughout, with the manual's permissions and no others. */
class SecurityIT extends Fixture {
  private static final Path MANUAL = Path.of("../../docs/security.md");
  private static final String PASSWORD = "PASSWORD";

  @TempDir static Path dir;

  private static KafkaBroker kafka;

  @BeforeAll
  static void startKafka() throws Exception {
    writeCertificate(dir);
    kafka =
        KafkaBroker.start(
            Region.newFolder(),
            Map.of(
                "authorizer.class.name",
                "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users",
                "User:ANONYMOUS",
                // The stack's listener for SASL keeps its name, and speaks TLS.
                "listener.security.protocol.map",
                "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_SSL",
                "ssl.keystore.location",
                dir.resolve("store.p12").toString(),
                "ssl.keystore.password",
                "password",
                "ssl.keystore.type",
                "PKCS12"),
            Map.of("invalidator", PASSWORD, "publisher", PASSWORD, "stranger", PASSWORD));
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrap()))) {
      admin.createAcls(kafkaAclsFromTheManual()).all().get();
      admin
          .createTopics(
              Stream.of("tidemark.shop", "tidemark-progress.shop", "db.public.product")
                  .map(topic -> new NewTopic(topic, 1, (short) 1))
                  .toList())
          .all()
          .get();
    }
  }

  @AfterAll
  static void stopKafka() {
    kafka.close();
  }

  @Test
  void leastPermissionsAreEnoughOverTls() throws Exception {
    int port = Ports.free();
    File certificate = dir.resolve("cert.pem").toFile();
    File key = dir.resolve("key.pem").toFile();
    RedisDeployment redis =
        redis(
            Topology.STANDALONE,
            "tls-port " + port,
            "tls-cert-file \"" + certificate + '"',
            "tls-key-file \"" + key + '"',
            "tls-ca-cert-file \"" + certificate + '"');
    String address = "rediss://%s:%s@127.0.0.1:" + port;
    InvalidatorProcess invalidator =
        invalidator(
            address,
            "-Ddw.redis.caFile=" + certificate,
            "-Ddw.redis.certFile=" + certificate,
            "-Ddw.redis.keyFile=" + key);
    Tidemark.Builder client = client(address);
    assertThatIllegalArgumentException()
        .isThrownBy(client::build)
        .withMessageContaining("certification path");

    client.redisTls(
        SslOptions.builder().trustManager(certificate).keyManager(certificate, key, null).build());
    useEverything(redis, invalidator, own(client.build()));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> client.redis(address.formatted("tidemark-client", "hunter2")).build())
        .withMessageContaining("WRONGPASS")
        .withMessageNotContaining("hunter2");
  }

  @Test
  void leastPermissionsAreEnoughOnACluster() throws Exception {
    RedisDeployment redis = redis(Topology.CLUSTER);
    String address = redis.uri().replace("//", "//%s:%s@");
    useEverything(redis, invalidator(address), own(client(address).build()));
  }

  @Test
  void kafkaRefusesAStrangerAndAWrongPassword() {
    assertThatThrownBy(publisher("stranger", PASSWORD).invalidateTags(tag)::join)
        .hasMessageContaining("may not write");
    assertThatThrownBy(publisher("publisher", "hunter2").invalidateTags(tag)::join)
        .hasMessageContaining("refused the connection")
        .hasMessageNotContaining("hunter2");
  }

  private void useEverything(
      RedisDeployment redis, InvalidatorProcess invalidator, Tidemark instance) throws Exception {
    Api api = Api.of(invalidator, Region.NAMESPACE);
    await()
        .until(
            () ->
                api.log("test").at("/propagationMillis/default").isNumber()
                    && api.log("test").at("/instances/counts/current").asInt() == 1);
    cache(instance).getAll(keys(3), database.bulkLoader(tag, tag + "other"));
    assertThat(cache(instance).getIfPresent(1)).isEqualTo(1);
    assertThat(api.get("explain?key=1&cache=" + name).ok().at("/redis/0/state").asText())
        .isEqualTo("valid");
    assertThat(
            api.invalidate("dryRun", "{\"tags\": \"" + tag + "\", \"caches\": \"other\"}")
                .ok()
                .at("/redis/0/entries")
                .asInt())
        .isEqualTo(3);
    api.task("pause-purge").ok();
    await().until(() -> api.log("test").at("/purge/paused").isObject());
    api.task("resume-purge").ok();
    api.task("invalidate?wait=applied&key=0&cache=" + name).ok();

    assertThat(
            publisher("publisher", PASSWORD)
                .deliver(event(), Until.purged(PATIENCE))
                .join()
                .isComplete())
        .isTrue();
    api.task("sweep").ok();
    for (RedisNode node : redis.primaries()) {
      await().until(() -> node.call("KEYS", "*" + marker + "*").isBlank());
      assertThat(node.call("ACL", "LOG")).isBlank();
    }

    try (var debezium =
            new KafkaProducer<>(
                Map.of("bootstrap.servers", kafka.bootstrap()),
                new StringSerializer(),
                new StringSerializer());
        Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrap()))) {
      debezium
          .send(
              new ProducerRecord<>(
                  "db.public.product", "{\"op\": \"c\", \"after\": {\"id\": \"" + marker + "\"}}"))
          .get();
      await().until(() -> !api.get("events?tag=product:" + marker).ok().get("events").isEmpty());
      await()
          .ignoreExceptions()
          .until(
              () ->
                  !admin
                      .listConsumerGroupOffsets("tidemark.shop.test")
                      .partitionsToOffsetAndMetadata()
                      .get()
                      .isEmpty());
    }
    assertThat(invalidator.get("/healthcheck").statusCode()).isEqualTo(200);
    assertThat(Files.readString(invalidator.log()) + api.get("status"))
        .doesNotContain(PASSWORD, "Authorization");
    invalidator.stop();
  }

  private RedisDeployment redis(Topology topology, String... config) throws IOException {
    String[] users =
        Files.readAllLines(MANUAL).stream()
            .filter(line -> line.startsWith("user "))
            .toArray(String[]::new);
    return own(
        RedisDeployment.start(
            Region.newFolder(),
            topology,
            RedisOptions.defaults().config(users).config("user default off").config(config)));
  }

  private InvalidatorProcess invalidator(String redis, String... more) throws IOException {
    String section =
        "kafka: "
            + new ObjectMapper()
                .writeValueAsString(
                    Map.of(
                        "bootstrap",
                        kafka.saslBootstrap(),
                        "properties",
                        kafkaProperties("invalidator", PASSWORD)));
    String[] extras =
        Stream.concat(
                Stream.of(more),
                Stream.of(
                    section,
                    "ledger: {}",
                    "canary: {}",
                    "cdc: {topic: db.public.product, tags: 'product:{id:text}', otherwise: {caches: products}}"))
            .toArray(String[]::new);
    return own(
        InvalidatorProcess.start(
            Region.newFolder(),
            "test",
            Region.NAMESPACE,
            kafka.saslBootstrap(),
            redis.formatted("tidemark-invalidator", PASSWORD),
            extras));
  }

  private static Tidemark.Builder client(String redis) {
    return Tidemark.builder()
        .namespace(Region.NAMESPACE)
        .redisTimeout(PATIENCE)
        .redis(redis.formatted("tidemark-client", PASSWORD));
  }

  private InvalidationPublisher publisher(String user, String password) {
    return own(
        InvalidationPublisher.builder()
            .kafka(kafka.saslBootstrap())
            .namespace(Region.NAMESPACE)
            .properties(kafkaProperties(user, password))
            .build());
  }

  private static Map<String, String> kafkaProperties(String user, String password) {
    return Map.of(
        "security.protocol",
        "SASL_SSL",
        "sasl.mechanism",
        "PLAIN",
        "ssl.truststore.type",
        "PEM",
        "ssl.truststore.location",
        dir.resolve("cert.pem").toString(),
        "sasl.jaas.config",
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\";"
            .formatted(user, password));
  }

  /** Its rows are like: | publisher | Write | topic `tidemark.shop` | why. A star ends a prefix. */
  private static List<AclBinding> kafkaAclsFromTheManual() throws IOException {
    return Pattern.compile("\\| (\\w+) \\| (Read|Write) \\| (topic|group) `([^`*]+)(\\*?)`")
        .matcher(Files.readString(MANUAL))
        .results()
        .map(
            row ->
                new AclBinding(
                    new ResourcePattern(
                        ResourceType.fromString(row.group(3)),
                        row.group(4),
                        row.group(5).isEmpty() ? PatternType.LITERAL : PatternType.PREFIXED),
                    new AccessControlEntry(
                        "User:" + row.group(1),
                        "*",
                        AclOperation.fromString(row.group(2)),
                        AclPermissionType.ALLOW)))
        .toList();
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
                "CN=test",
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
