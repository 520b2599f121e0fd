package io.tidemark.spring;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;
import org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.ReflectionUtils;

/**
 * Makes a task that a loader gives to one of Spring's executors part of its load.
 *
 * <p>Each of them has a {@code TaskDecorator} that can be set and not read, so keeping the
 * application's own takes reflection.
 */
final class ExecutorLineage implements BeanPostProcessor, SmartInitializingSingleton {
  private static final int MAX_WRAPPERS = 4;

  private record Carrying(@Nullable TaskDecorator theirs) implements TaskDecorator {
    @Override
    public Runnable decorate(Runnable task) {
      return ActiveLoad.carriedBy(theirs == null ? task : theirs.decorate(task));
    }
  }

  private final ConfigurableListableBeanFactory beans;

  ExecutorLineage(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    decorate(bean, MAX_WRAPPERS);
    return bean;
  }

  /**
   * Once more, for decorators that were set later, and executors that were made before this was.
   */
  @Override
  public void afterSingletonsInstantiated() {
    for (String name : beans.getBeanNamesForType(Executor.class, false, false)) {
      decorate(beans.getSingleton(name), MAX_WRAPPERS);
    }
    if (beans.getBeanNamesForType(AsyncConfigurer.class, false, false).length > 0) {
      beans
          .getBeansOfType(AsyncAnnotationBeanPostProcessor.class, false, false)
          .values()
          .forEach(async -> decorate(executorOf(async), MAX_WRAPPERS));
    }
  }

  /** That of an {@code AsyncConfigurer} need not be a bean. */
  private static @Nullable Object executorOf(AsyncAnnotationBeanPostProcessor async) {
    return field(async, "advisor") instanceof AsyncAnnotationAdvisor advisor
            && field(advisor.getAdvice(), "defaultExecutor") instanceof Supplier<?> executor
        ? executor.get()
        : null;
  }

  private static @Nullable Object field(Object owner, String name) {
    DirectFieldAccessor fields = new DirectFieldAccessor(owner);
    return fields.isReadableProperty(name) ? fields.getPropertyValue(name) : null;
  }

  private static void decorate(@Nullable Object executor, int depth) {
    if (!(executor instanceof Executor) || depth == 0 || removesCancelledTasks(executor)) {
      return;
    }
    ReflectionUtils.doWithFields(
        executor.getClass(),
        field -> {
          Object value = field.get(executor);
          if (!isSpringsDecorator(field)) {
            decorate(value, depth - 1);
          } else if (!(value instanceof Carrying)) {
            field.set(executor, new Carrying((TaskDecorator) value));
          }
        },
        field ->
            (isSpringsDecorator(field) || Executor.class.isAssignableFrom(field.getType()))
                && !Modifier.isStatic(field.getModifiers())
                && field.trySetAccessible());
  }

  /** With a decorator, a scheduler wraps its futures, and no longer finds them in its queue. */
  private static boolean removesCancelledTasks(Object executor) {
    return executor instanceof ThreadPoolTaskScheduler
        && Objects.equals(field(executor, "removeOnCancelPolicy"), true)
        && field(executor, "taskDecorator") == null;
  }

  private static boolean isSpringsDecorator(Field field) {
    return field.getType() == TaskDecorator.class
        && field.getDeclaringClass().getName().startsWith("org.springframework.");
  }
}
