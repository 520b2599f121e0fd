package io.tidemark.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * The invalidator's jar, run as in production. It is ready when its health check passes. It keeps
 * no ledger and sends no canary unless it is given those sections.
 */
public final class InvalidatorProcess extends Server {
  private static final int HEALTH_TIMEOUT_MILLIS = 5_000;
  private static final String CONFIG =
      """
      region: %s
      namespaces: %s
      sourceLag: 0s
      kafka:
        bootstrap: %s
      redis:
        uri: %s
      ledger:
        enabled: false
      canary:
        enabled: false
      tokens:
        - name: stack
          secret: %s
          role: operator
        - name: viewer
          secret: %s
      server:
        applicationConnectors: []
        adminConnectors:
          - type: http
            bindHost: %s
            port: %s
      """;

  /** Made on first use. */
  private static final class Http {
    static final HttpClient CLIENT =
        HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .build();
    static final ObjectMapper JSON = new ObjectMapper();
  }

  private final int adminPort;
  private final String token = UUID.randomUUID().toString();
  private final String readOnlyToken = UUID.randomUUID().toString();
  private final List<String> jvmOptions = new ArrayList<>();

  private InvalidatorProcess(Path dir, int adminPort) {
    super(dir, "invalidator", adminPort);
    this.adminPort = adminPort;
  }

  /**
   * Starts an invalidator and waits until it is healthy.
   *
   * @param extras each is a JVM option if it starts with {@code -D} or {@code -X}, such as {@code
   *     -Ddw.logging.level=DEBUG}, and otherwise YAML for a top-level section, which is added or
   *     replaced
   */
  public static InvalidatorProcess start(
      Path dir, String region, String namespace, String kafka, String redis, String... extras) {
    InvalidatorProcess invalidator =
        startWithoutWaiting(dir, region, namespace, kafka, redis, extras);
    invalidator.closeIfFails(invalidator::awaitReady);
    return invalidator;
  }

  /** Like {@link #start}, for an invalidator that is not expected to become healthy yet. */
  public static InvalidatorProcess startWithoutWaiting(
      Path dir, String region, String namespace, String kafka, String redis, String... extras) {
    InvalidatorProcess invalidator = new InvalidatorProcess(dir, Ports.free());
    invalidator.closeIfFails(
        () -> {
          invalidator.configure(region, namespace, kafka, redis, extras);
          invalidator.restartWithoutWaiting();
        });
    return invalidator;
  }

  public String adminUrl() {
    return "http://" + Ports.HOST + ":" + adminPort;
  }

  /** The secret of an operator's token. */
  public String token() {
    return token;
  }

  public String readOnlyToken() {
    return readOnlyToken;
  }

  /** A GET of the admin connector, with the token. */
  public HttpResponse<String> get(String path) {
    return send(path, HttpRequest.newBuilder());
  }

  public HttpResponse<String> post(String path, String body) {
    return send(path, HttpRequest.newBuilder().POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  /** Runs one of the jar's commands against this server, and returns what it printed. */
  public String runCommand(String... arguments) {
    Path secret = Folders.write(data().resolve("token"), token);
    List<String> command = new ArrayList<>(List.of(JAVA, "-jar", jar()));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--url", adminUrl(), "--token-file", secret.toString()));
    return ChildProcess.run(command, ChildProcess.PATIENCE);
  }

  private static String jar() {
    return Checkout.built("invalidator-service", "tidemark-invalidator.jar").toString();
  }

  private HttpResponse<String> send(String path, HttpRequest.Builder method) {
    HttpRequest request =
        method
            .uri(URI.create(adminUrl() + path))
            .header("Authorization", "Bearer " + token)
            .timeout(ChildProcess.PATIENCE)
            .build();
    return Http.CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
  }

  /** The same, for an answer that is JSON whatever its status. */
  public JsonNode getJson(String path) {
    try {
      return Http.JSON.readTree(get(path).body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path configFile() {
    return data().resolve("invalidator.yml");
  }

  @Override
  List<String> command() {
    List<String> command = new ArrayList<>(List.of(JAVA, "-Xmx256m"));
    command.addAll(QUICK_START);
    command.addAll(jvmOptions);
    command.addAll(List.of("-jar", jar(), "server", configFile().toString()));
    return command;
  }

  @Override
  boolean isReady() {
    try {
      HttpURLConnection health =
          (HttpURLConnection)
              URI.create(adminUrl() + "/healthcheck").toURL().openConnection(Proxy.NO_PROXY);
      health.setConnectTimeout(HEALTH_TIMEOUT_MILLIS);
      health.setReadTimeout(HEALTH_TIMEOUT_MILLIS);
      try {
        return health.getResponseCode() == HttpURLConnection.HTTP_OK;
      } finally {
        health.disconnect();
      }
    } catch (IOException notYet) {
      return false;
    }
  }

  private void configure(
      String region, String namespace, String kafka, String redis, String... extras) {
    String yaml =
        CONFIG.formatted(
            quote(region),
            quote(namespace),
            quote(kafka),
            quote(redis),
            quote(token),
            quote(readOnlyToken),
            Ports.HOST,
            adminPort);
    for (String extra : extras) {
      if (extra.startsWith("-D") || extra.startsWith("-X")) {
        jvmOptions.add(extra);
      } else {
        String section = Pattern.quote(extra.substring(0, extra.indexOf(':') + 1));
        yaml = yaml.replaceFirst("(?m)^" + section + ".*\\n( .*\\n)*", "") + extra + '\n';
      }
    }
    Folders.write(configFile(), yaml);
  }

  /** A JSON string is also a YAML string. */
  private static String quote(String text) {
    return TextNode.valueOf(text).toString();
  }
}
