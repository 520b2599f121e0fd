package io.tidemark.invalidator.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.invalidator.status.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Calls the admin API. What goes wrong is an {@link IOException} with a message for the user. */
final class AdminClient {
  /** {@code status} is below 300. */
  record Answer(int status, JsonNode body) {}

  private static final int CONNECT_MILLIS = 5_000;
  private static final int READ_MILLIS = 130_000;

  private final String url;
  private final String token;

  AdminClient(String url, String token) {
    String address = url.strip().replaceFirst("(/console)?/*(#.*)?$", "");
    this.url = address.contains("://") ? address : "http://" + address;
    this.token = token.replace("\uFEFF", "").strip();
  }

  /** A POST if there is a body, and otherwise a GET. */
  Answer call(String path, Map<String, String> query, byte @Nullable [] body) throws IOException {
    // The JDK's own complaints would quote them.
    if (!token.matches("[!-~]+")) {
      throw new IOException("set TIDEMARK_TOKEN, or --token-file, to a token's secret alone");
    }
    if (!url.matches("(?i)https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?")) {
      throw new IOException("--url must be the admin connector's, such as http://127.0.0.1:8081");
    }
    String parameters =
        query.entrySet().stream()
            .map(one -> one.getKey() + "=" + URLEncoder.encode(one.getValue(), UTF_8))
            .collect(joining("&"));
    HttpURLConnection http =
        (HttpURLConnection)
            URI.create(url + "/api/v1" + path + "?" + parameters).toURL().openConnection();
    http.setConnectTimeout(CONNECT_MILLIS);
    http.setReadTimeout(READ_MILLIS);
    http.setInstanceFollowRedirects(false);
    http.setRequestProperty("Authorization", "Bearer " + token);
    Answer answer;
    try {
      answer = exchange(http, body);
    } catch (IOException e) {
      throw new IOException("no answer from an invalidator at " + url + ": " + e.getMessage(), e);
    }
    if (answer.status >= 300) {
      throw new IOException(
          answer.body.path("error").asText("status " + answer.status + " from " + url));
    }
    return answer;
  }

  private static Answer exchange(HttpURLConnection http, byte @Nullable [] body)
      throws IOException {
    if (body != null) {
      http.setDoOutput(true);
      http.setRequestProperty("Content-Type", "application/json");
      http.getOutputStream().write(body);
    }
    int status = http.getResponseCode();
    if (!String.valueOf(http.getContentType()).startsWith("application/json")) {
      throw new IOException("status " + status + ", and not JSON");
    }
    try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
      return new Answer(status, Json.MAPPER.readTree(in));
    }
  }
}
