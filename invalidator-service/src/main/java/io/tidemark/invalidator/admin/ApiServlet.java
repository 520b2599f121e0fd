package io.tidemark.invalidator.admin;

import static java.util.Objects.requireNonNull;

import io.tidemark.Target;
import io.tidemark.Text;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Routes the JSON API, and turns what goes wrong into a status and a cause. */
public final class ApiServlet extends HttpServlet {
  public static final String PATH = "/api/v1";

  private static final long serialVersionUID = 1;
  private static final Pattern ROUTE = Pattern.compile("/namespaces/([^/]+)/([^/]+)/?");

  /** An event takes up to 1 MiB in Kafka, and more when it is indented. */
  private static final int MAX_BODY_BYTES = 4 << 20;

  private final String region;
  private final transient Map<String, Served> namespaces;
  private final transient Map<Endpoint, Semaphore> turns = new EnumMap<>(Endpoint.class);

  public ApiServlet(String region, Map<String, Served> namespaces) {
    this.region = region;
    this.namespaces = namespaces;
    Stream.of(Endpoint.values())
        .forEach(endpoint -> turns.put(endpoint, new Semaphore(endpoint.maxConcurrent)));
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String path = Objects.toString(request.getPathInfo(), "");
    try {
      if (path.equals("/openapi.yaml")) {
        requireMethod("GET", request, response);
        response.setContentType("application/yaml");
        try (InputStream document =
            requireNonNull(ApiServlet.class.getResourceAsStream("openapi.yaml"))) {
          document.transferTo(response.getOutputStream());
        }
      } else if (path.matches("/namespaces/?")) {
        requireMethod("GET", request, response);
        Token token = Exchange.current().token();
        Reply.ok(
                Map.of(
                    "region",
                    region,
                    "namespaces",
                    namespaces.keySet(),
                    "token",
                    token.name(),
                    "role",
                    token.role()))
            .writeTo(response);
      } else {
        route(path, request, response).writeTo(response);
      }
    } catch (RuntimeException e) {
      Refusal.of(e).reply().writeTo(response);
    }
  }

  private Reply route(String path, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Matcher route = ROUTE.matcher(path);
    String name = route.matches() ? route.group(2) : "";
    Endpoint endpoint =
        turns.keySet().stream()
            .filter(known -> known.toString().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new Refusal(
                        404,
                        Text.quote(path)
                            + " is not /namespaces/{namespace}/ and one of "
                            + turns.keySet()));
    Served served = namespaces.get(route.group(1));
    if (served == null) {
      throw new Refusal(
          404, "namespace " + Text.quote(route.group(1)) + " is not one of " + namespaces.keySet());
    }
    requireMethod(endpoint.method, request, response);
    Semaphore turn = requireNonNull(turns.get(endpoint));
    if (!turn.tryAcquire()) {
      throw new Refusal(
          429, endpoint.maxConcurrent + " requests for " + endpoint + " are running already");
    }
    try {
      // The body first, or the container would read what curl sends by default as a form.
      byte[] body = request.getInputStream().readNBytes(MAX_BODY_BYTES + 1);
      if (body.length > MAX_BODY_BYTES) {
        throw new Refusal(413, "the body is over " + MAX_BODY_BYTES + " bytes");
      }
      Map<String, List<String>> given = new HashMap<>();
      request
          .getParameterMap()
          .forEach((parameter, values) -> given.put(parameter, List.of(values)));
      return answer(endpoint, served, Parameters.of(given, endpoint.parameters), body);
    } finally {
      turn.release();
    }
  }

  private static Reply answer(
      Endpoint endpoint, Served served, Parameters parameters, byte[] body) {
    return switch (endpoint) {
      case STATUS -> Reply.ok(Map.of("regions", served.regions().all()));
      case INVALIDATIONS -> Invalidations.submit(served, EventBody.read(body), parameters);
      case EXPLAIN ->
          Reply.ok(
              Explanation.of(
                  served,
                  Target.Key.named(parameters.required("cache"), parameters.required("key"))));
      case KEYS -> Reply.ok(Searches.keys(served, parameters));
      case EVENTS -> Reply.ok(Searches.events(served, parameters, parameters.flag("malformed")));
      case MALFORMED -> Reply.ok(Searches.events(served, parameters, true));
    };
  }

  private static void requireMethod(
      String method, HttpServletRequest request, HttpServletResponse response) {
    if (!request.getMethod().equals(method)) {
      response.setHeader("Allow", method);
      throw new Refusal(405, "the method must be " + method);
    }
  }
}
