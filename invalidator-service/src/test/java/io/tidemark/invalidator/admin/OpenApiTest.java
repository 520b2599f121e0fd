package io.tidemark.invalidator.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The routes and their parameters. The acceptance tests hold every answer to its schema. */
class OpenApiTest {
  @Test
  void documentHasExactlyTheEndpointsAndParametersOfTheCode() throws IOException {
    JsonNode document =
        new YAMLMapper().readTree(ApiServlet.class.getResourceAsStream("openapi.yaml"));
    Map<String, List<String>> documented = new HashMap<>();
    document
        .path("paths")
        .forEachEntry(
            (path, methods) ->
                methods.forEachEntry(
                    (method, operation) ->
                        documented.put(
                            method.toUpperCase(Locale.ROOT) + " " + path,
                            operation
                                .path("parameters")
                                .valueStream()
                                .map(
                                    one ->
                                        one.has("$ref")
                                            ? document.at(one.get("$ref").asText().substring(1))
                                            : one)
                                .filter(one -> one.required("in").asText().equals("query"))
                                .map(one -> one.required("name").asText())
                                .toList())));

    Map<String, List<String>> served = new HashMap<>(Map.of("GET /namespaces", List.of()));
    for (Endpoint endpoint : Endpoint.values()) {
      served.put(endpoint.method + " /namespaces/{namespace}/" + endpoint, endpoint.parameters);
    }
    assertThat(documented).isEqualTo(served);
  }
}
