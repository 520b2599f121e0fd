package io.tidemark.differential.threads;

import java.util.function.Supplier;
import org.slf4j.MDC;
import org.springframework.core.task.TaskDecorator;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.stereotype.Service;

/** What applications keep on a request's thread. */
enum Ambient {
  TENANT {
    @Override
    String get() {
      return TENANTS.get();
    }

    @Override
    void set(String value) {
      TENANTS.set(value);
    }
  },
  SECURITY_CONTEXT {
    @Override
    String get() {
      Authentication user = SecurityContextHolder.getContext().getAuthentication();
      return user == null ? null : user.getName();
    }

    @Override
    void set(String value) {
      SecurityContextHolder.setContext(
          new SecurityContextImpl(
              value == null ? null : new TestingAuthenticationToken(value, "")));
    }
  },
  LOG_CONTEXT {
    @Override
    String get() {
      return MDC.get("user");
    }

    @Override
    void set(String value) {
      MDC.put("user", value);
    }
  };

  private static final ThreadLocal<String> TENANTS = new ThreadLocal<>();

  abstract String get();

  abstract void set(String value);

  <T> T with(String value, Supplier<T> work) {
    String before = get();
    set(value);
    try {
      return work.get();
    } finally {
      set(before);
    }
  }

  /** The application's own decorator, which Boot gives to its executor. */
  @Service
  static class Decorator implements TaskDecorator {
    @Override
    public Runnable decorate(Runnable task) {
      Runnable decorated = task;
      for (Ambient ambient : values()) {
        String value = ambient.get();
        Runnable inner = decorated;
        decorated =
            () ->
                ambient.with(
                    value,
                    () -> {
                      inner.run();
                      return null;
                    });
      }
      return decorated;
    }
  }
}
