package io.tidemark.invalidator.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dropwizard.servlets.assets.AssetServlet;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** The console's files. The browser is told to load nothing else, and to run no inline script. */
public final class ConsoleServlet extends AssetServlet {
  public static final String PATH = "/console";
  private static final long serialVersionUID = 1;

  public ConsoleServlet() {
    super("/io/tidemark/invalidator/console", PATH, "index.html", UTF_8);
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws ServletException, IOException {
    if (request.getPathInfo() == null) {
      response.sendRedirect("console/"); // The page's links are relative.
      return;
    }
    response.setHeader(
        "Content-Security-Policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'");
    response.setHeader("Cache-Control", "no-cache");
    super.doGet(request, response);
  }
}
