package io.tidemark.junit;

import io.tidemark.stack.LocalStack;
import io.tidemark.stack.Topology;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestInstanceFactoryContext;
import org.junit.jupiter.api.extension.TestInstancePreConstructCallback;

/** See {@link TidemarkStack}. */
final class StackExtension
    implements TestInstancePreConstructCallback,
        BeforeAllCallback,
        AfterAllCallback,
        ParameterResolver {
  private static final Map<String, @Nullable String> REPLACED = new HashMap<>();
  private static @Nullable LocalStack stack;
  private static int runningClasses;

  /** With one instance for all of a class's tests, Spring starts before {@link #beforeAll}. */
  @Override
  public void preConstructTestInstance(
      TestInstanceFactoryContext factory, ExtensionContext context) {
    announce(0);
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    announce(1);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    withdraw();
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == LocalStack.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return stack();
  }

  private static synchronized void announce(int newClasses) {
    runningClasses += newClasses;
    if (REPLACED.isEmpty()) {
      LocalStack running = stack();
      Map.of(
              "tidemark.redis", running.regions().get(0).redis().uri(),
              "tidemark.kafka", running.kafka().bootstrap(),
              "tidemark.namespace", running.namespace(),
              "tidemark.in-memory", "false")
          .forEach((name, value) -> REPLACED.put(name, System.setProperty(name, value)));
    }
  }

  private static synchronized void withdraw() {
    runningClasses = Math.max(0, runningClasses - 1);
    if (runningClasses == 0) {
      REPLACED.forEach(
          (name, value) -> {
            if (value == null) {
              System.clearProperty(name);
            } else {
              System.setProperty(name, value);
            }
          });
      REPLACED.clear();
    }
  }

  private static synchronized LocalStack stack() {
    if (stack == null) {
      Path logs = Path.of(Files.exists(Path.of("pom.xml")) ? "target" : "build", "tidemark-stack");
      stack = LocalStack.start(logs, Topology.STANDALONE);
      Runtime.getRuntime().addShutdownHook(new Thread(stack::close, "tidemark-stack-close"));
    }
    return stack;
  }
}
