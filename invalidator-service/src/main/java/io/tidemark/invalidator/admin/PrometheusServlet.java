package io.tidemark.invalidator.admin;

import io.tidemark.invalidator.metrics.Meters;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Metrics in Prometheus's text format. None holds a key or a tag, since anyone may read them. */
public final class PrometheusServlet extends HttpServlet {
  public static final String PATH = "/prometheus";
  private static final long serialVersionUID = 1;

  private final transient Meters meters;

  public PrometheusServlet(Meters meters) {
    this.meters = meters;
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.setContentType("text/plain; version=0.0.4; charset=utf-8");
    response.getWriter().write(meters.scrape());
  }
}
