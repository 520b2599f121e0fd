package io.tidemark.acceptance.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.tidemark.stack.InvalidatorProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Locale;

/** Calls the admin connector. Every answer of the API must match what its OpenAPI document says. */
public record Api(InvalidatorProcess invalidator, String namespace, String token) {
  public record Answer(int status, JsonNode body) {
    public JsonNode ok() {
      assertThat(status).as(body.toString()).isEqualTo(200);
      return body;
    }

    String refusal() {
      return status + " " + body.path("error").asText();
    }
  }

  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .proxy(HttpClient.Builder.NO_PROXY)
          .version(HttpClient.Version.HTTP_1_1)
          .build();
  private static final ObjectMapper JSON = new ObjectMapper();
  private static JsonNode document;

  public static Api of(InvalidatorProcess invalidator, String namespace) {
    return new Api(invalidator, namespace, invalidator.token());
  }

  Api as(String other) {
    return new Api(invalidator, namespace, other);
  }

  public Answer get(String endpoint) {
    return checked("GET", endpoint, "");
  }

  public Answer invalidate(String query, String body) {
    return checked("POST", "invalidations?" + query, body);
  }

  public Answer task(String task) {
    return parse(send("POST", "/tasks/" + task, ""));
  }

  /** The first Redis of a region, in the status. */
  public JsonNode log(String region) {
    return region(region).at("/redis/0");
  }

  JsonNode region(String name) {
    return get("status")
        .ok()
        .get("regions")
        .valueStream()
        .filter(region -> region.get("name").asText().equals(name))
        .findFirst()
        .orElse(JSON.missingNode());
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  HttpResponse<String> send(String method, String path, String body) {
    return send(method, path, "application/x-www-form-urlencoded", body); // As curl does unasked.
  }

  HttpResponse<String> send(String method, String path, String type, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(invalidator.adminUrl() + path))
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", type)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .timeout(Duration.ofMinutes(1))
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
  }

  private Answer checked(String method, String endpoint, String body) {
    Answer answer = parse(send(method, "/api/v1/namespaces/" + namespace + "/" + endpoint, body));
    assertMatchesDocument(
        method, "/namespaces/{namespace}/" + endpoint.replaceFirst("\\?.*", ""), answer);
    return answer;
  }

  void assertMatchesDocument(String method, String path, Answer answer) {
    JsonNode response =
        answer.status >= 400
            ? document().at("/components/responses/Error")
            : document()
                .get("paths")
                .get(path)
                .get(method.toLowerCase(Locale.ROOT))
                .get("responses")
                .required("" + answer.status);
    ObjectNode schema = response.at("/content/application~1json/schema").deepCopy();
    schema.set("$defs", document().at("/components/schemas"));
    Schema expected =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
            .getSchema(
                schema.toString().replace("#/components/schemas/", "#/$defs/"), InputFormat.JSON);
    assertThat(expected.validate(answer.body)).as(answer.body.toString()).isEmpty();
  }

  private JsonNode document() {
    try {
      if (document == null) {
        document = new YAMLMapper().readTree(invalidator.get("/api/v1/openapi.yaml").body());
      }
      return document;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Answer parse(HttpResponse<String> response) {
    try {
      return new Answer(response.statusCode(), JSON.readTree(response.body()));
    } catch (IOException e) {
      throw new UncheckedIOException(response.body(), e);
    }
  }
}
