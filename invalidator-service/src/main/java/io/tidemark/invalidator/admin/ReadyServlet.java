package io.tidemark.invalidator.admin;

import com.codahale.metrics.health.HealthCheckRegistry;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Whether this replica can apply events. A database or a relay in trouble must not stop a deploy.
 */
public final class ReadyServlet extends HttpServlet {
  public static final String PATH = "/ready";

  private static final long serialVersionUID = 1;

  private final transient HealthCheckRegistry checks;

  public ReadyServlet(HealthCheckRegistry checks) {
    this.checks = checks;
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    List<String> failing =
        checks
            .runHealthChecks(
                (name, check) -> name.startsWith("append:") || name.startsWith("vouch:"))
            .entrySet()
            .stream()
            .filter(check -> !check.getValue().isHealthy())
            .map(Map.Entry::getKey)
            .toList();
    response.setStatus(failing.isEmpty() ? 200 : 503);
    response.setContentType("text/plain");
    response.getWriter().println(failing.isEmpty() ? "ready" : "waiting for " + failing);
  }
}
