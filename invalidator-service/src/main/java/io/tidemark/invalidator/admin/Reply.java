package io.tidemark.invalidator.admin;

import io.tidemark.invalidator.status.Json;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** An answer in JSON. */
record Reply(int status, Object body) {
  static Reply ok(Object body) {
    return new Reply(200, body);
  }

  void writeTo(HttpServletResponse response) throws IOException {
    response.setStatus(status);
    response.setContentType("application/json");
    response.setHeader("Cache-Control", "no-store");
    Json.MAPPER.writeValue(response.getOutputStream(), body);
  }
}
