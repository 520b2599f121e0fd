package io.tidemark.spring;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Closes the client and its publisher after the application's beans, which may use a cache in their
 * destroy methods. Spring cannot tell that they depend on it, but it destroys beans in the reverse
 * order of their making, and makes a factory's post-processors before all others.
 */
final class Shutdown implements BeanFactoryPostProcessor, DisposableBean {
  private final Deque<Runnable> steps = new ConcurrentLinkedDeque<>();

  /** Steps run in reverse order too. */
  void add(Runnable step) {
    steps.push(step);
  }

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {}

  @Override
  public void destroy() {
    steps.forEach(Runnable::run);
  }
}
