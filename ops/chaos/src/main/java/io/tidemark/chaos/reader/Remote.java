package io.tidemark.chaos.reader;

import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.tidemark.stack.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries {@link Control} between JVMs: a method is a path, and its one argument a JSON body. */
public final class Remote {
  private static final Logger LOG = LoggerFactory.getLogger(Remote.class);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private Remote() {}

  /** Calls are run one at a time. */
  static void serve(Control control, int port) throws IOException {
    HttpServer server = HttpServer.create(Ports.address(port), 0);
    for (Method method : Control.class.getMethods()) {
      server.createContext("/" + method.getName(), exchange -> answer(exchange, control, method));
    }
    server.start();
  }

  private static void answer(HttpExchange exchange, Control control, Method method)
      throws IOException {
    int status = HTTP_OK;
    Object result;
    try {
      result =
          method.getParameterCount() == 0
              ? method.invoke(control)
              : method.invoke(
                  control,
                  JSON.readValue(exchange.getRequestBody(), method.getParameterTypes()[0]));
    } catch (ReflectiveOperationException e) {
      LOG.error("{} failed", method.getName(), e);
      status = HTTP_INTERNAL_ERROR;
      result = String.valueOf(e.getCause());
    }
    try (exchange) {
      byte[] body = JSON.writeValueAsBytes(result);
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  public static Control connect(int port) {
    HttpClient http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    return (Control)
        Proxy.newProxyInstance(
            Control.class.getClassLoader(),
            new Class<?>[] {Control.class},
            (proxy, method, args) -> call(http, port, method, args == null ? "" : args[0]));
  }

  private static @Nullable Object call(HttpClient http, int port, Method method, Object argument)
      throws InterruptedException {
    URI uri = URI.create("http://%s:%s/%s".formatted(Ports.HOST, port, method.getName()));
    try {
      var body = HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(argument));
      HttpResponse<byte[]> response =
          http.send(
              HttpRequest.newBuilder(uri).timeout(PATIENCE).POST(body).build(),
              HttpResponse.BodyHandlers.ofByteArray());
      if (response.statusCode() != HTTP_OK) {
        throw new IllegalStateException(uri + " failed: " + new String(response.body(), UTF_8));
      }
      Class<?> type = method.getReturnType();
      return type == void.class ? null : JSON.readValue(response.body(), type);
    } catch (IOException e) {
      throw new UncheckedIOException(uri + " did not answer", e);
    }
  }
}
