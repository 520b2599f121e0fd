package io.tidemark.spring;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.util.function.Supplier;
import org.springframework.core.Ordered;

/**
 * Notes when a request begins. With "open in view", an entity can be that old. And a miss in one
 * request has nothing to do with a put in the next on the same thread.
 */
final class RequestStart implements Filter, Ordered {
  private final Supplier<Transactions> transactions;

  RequestStart(Supplier<Transactions> transactions) {
    this.transactions = transactions;
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Runnable end = transactions.get().beginRequest();
    try {
      chain.doFilter(request, response);
    } finally {
      end.run();
    }
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE + 10;
  }
}
