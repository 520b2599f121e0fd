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
import java.security.MessageDigest;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Asks for a bearer token everywhere but where probes and scrapers go. */
public record TokenFilter(List<Token> tokens) implements Filter {
  private static final Set<String> OPEN =
      Set.of("/ping", ReadyServlet.PATH, "/healthcheck", "/metrics");
  private static final String SCHEME = "Bearer ";

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest http = (HttpServletRequest) request;
    String path = http.getServletPath() + Objects.toString(http.getPathInfo(), "");
    if (OPEN.contains(path) || accepts(Objects.toString(http.getHeader("Authorization"), ""))) {
      chain.doFilter(request, response);
    } else {
      HttpServletResponse refusal = (HttpServletResponse) response;
      refusal.setHeader("WWW-Authenticate", "Bearer");
      refusal.sendError(HttpServletResponse.SC_UNAUTHORIZED, "This needs a bearer token");
    }
  }

  private boolean accepts(String authorization) {
    if (!authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      return false;
    }
    byte[] given = authorization.substring(SCHEME.length()).strip().getBytes(UTF_8);
    return tokens.stream()
        .anyMatch(token -> MessageDigest.isEqual(given, token.secret().getBytes(UTF_8)));
  }
}
