package io.tidemark.invalidator.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Asks for a bearer token everywhere but where probes, scrapers and the console's files are. */
public record TokenFilter(List<Token> tokens) implements Filter {
  private static final Set<String> OPEN =
      Set.of("/ping", ReadyServlet.PATH, "/healthcheck", "/metrics", PrometheusServlet.PATH);
  private static final String SCHEME = "Bearer ";
  private static final String FORM = "application/x-www-form-urlencoded";

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest http = (HttpServletRequest) request;
    HttpServletResponse answer = (HttpServletResponse) response;
    answer.setHeader("X-Content-Type-Options", "nosniff");
    String path = http.getServletPath() + Objects.toString(http.getPathInfo(), "");
    if (OPEN.contains(path) || http.getServletPath().equals(ConsoleServlet.PATH)) {
      chain.doFilter(request, response);
      return;
    }
    try {
      Token token = authenticate(Objects.toString(http.getHeader("Authorization"), ""), answer);
      // The API judges for itself, since a dry run is a POST that changes nothing.
      if (!Set.of("GET", "HEAD").contains(http.getMethod())
          && !http.getServletPath().equals(ApiServlet.PATH)) {
        token.requireOperator();
      }
      if (http.getServletPath().equals("/tasks")) {
        requireFormOrNoBody(http);
      }
      requireEncodedQuery(http);
      Exchange.CURRENT.set(new Exchange(token, answer));
      chain.doFilter(request, response);
    } catch (Refusal refusal) {
      refusal.reply().writeTo(answer);
    } finally {
      Exchange.CURRENT.remove();
    }
  }

  /** Dropwizard would read any other body without a limit, and run the task as if it had none. */
  private static void requireFormOrNoBody(HttpServletRequest request) {
    boolean hasBody =
        request.getContentLengthLong() > 0 || request.getHeader("Transfer-Encoding") != null;
    if (hasBody && !String.valueOf(request.getContentType()).startsWith(FORM)) {
      throw new Refusal(415, "a task takes its parameters in the query, or as " + FORM);
    }
  }

  /** Otherwise the API would answer in HTML, and a task with a 500. */
  private static void requireEncodedQuery(HttpServletRequest request) {
    try {
      var unused = URLDecoder.decode(Objects.toString(request.getQueryString(), ""), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new Refusal(400, "a percent sign in the query must be written as %25");
    }
  }

  private Token authenticate(String authorization, HttpServletResponse response) {
    boolean bearer = authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length());
    byte[] given = (bearer ? authorization.substring(SCHEME.length()).strip() : "").getBytes(UTF_8);
    for (Token token : tokens) {
      if (MessageDigest.isEqual(given, token.secret().getBytes(UTF_8))) {
        return token;
      }
    }
    response.setHeader("WWW-Authenticate", "Bearer");
    if (tokens.isEmpty()) {
      throw new Refusal(401, "this needs a bearer token, and the configuration has no tokens");
    }
    throw new Refusal(
        401,
        bearer
            ? "this bearer token is not known here"
            : "this needs a bearer token; the console is at /console/");
  }
}
