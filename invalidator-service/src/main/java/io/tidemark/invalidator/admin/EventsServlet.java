package io.tidemark.invalidator.admin;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.dropwizard.jackson.Jackson;
import io.tidemark.Namespace;
import io.tidemark.Text;
import io.tidemark.invalidator.ledger.Ledger;
import io.tidemark.redis.Replies;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.jdbi.v3.core.JdbiException;

/** {@code GET /api/v1/namespaces/{namespace}/events}: searches the ledger. */
public final class EventsServlet extends HttpServlet {
  public static final String MAPPING = "/api/v1/namespaces/*";

  private static final long serialVersionUID = 1;
  private static final int MAX_SEARCHES = 4;
  private static final ObjectMapper JSON =
      Jackson.newObjectMapper().disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);

  private final transient Ledger ledger;
  private final transient List<Namespace> namespaces;

  /** A slow database must not take the threads that answer health checks. */
  private final Semaphore searches = new Semaphore(MAX_SEARCHES);

  public EventsServlet(Ledger ledger, List<Namespace> namespaces) {
    this.ledger = ledger;
    this.namespaces = namespaces;
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String path = Objects.toString(request.getPathInfo(), "");
    Namespace namespace =
        namespaces.stream()
            .filter(known -> path.equals("/" + known + "/events"))
            .findFirst()
            .orElse(null);
    if (namespace == null) {
      refuse(
          response, 404, Text.quote(path) + " is not /{namespace}/events for one of " + namespaces);
    } else if (!searches.tryAcquire()) {
      refuse(response, 429, MAX_SEARCHES + " searches are running already");
    } else {
      try {
        reply(
            response,
            200,
            ledger.search(new QueryParameters(request.getParameterMap()).toQuery(namespace)));
      } catch (IllegalArgumentException e) {
        refuse(response, 400, String.valueOf(e.getMessage()));
      } catch (JdbiException e) {
        refuse(response, 503, "the ledger is unavailable: " + Replies.describe(e));
      } finally {
        searches.release();
      }
    }
  }

  private static void refuse(HttpServletResponse response, int status, String why)
      throws IOException {
    reply(response, status, Map.of("error", why));
  }

  private static void reply(HttpServletResponse response, int status, Object body)
      throws IOException {
    response.setStatus(status);
    response.setContentType("application/json");
    response.setHeader("X-Content-Type-Options", "nosniff");
    JSON.writeValue(response.getOutputStream(), body);
  }
}
