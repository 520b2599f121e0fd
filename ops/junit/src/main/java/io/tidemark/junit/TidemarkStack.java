package io.tidemark.junit;

import io.tidemark.stack.LocalStack;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test class against real Kafka, Redis and invalidators. They start once, are shared by all
 * classes with this annotation, and end with the JVM.
 *
 * <p>While the class runs, the system properties {@code tidemark.redis}, {@code tidemark.kafka} and
 * {@code tidemark.namespace} name the first region, so a Spring Boot test needs nothing more. A
 * parameter of type {@link LocalStack} gives both regions.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ExtendWith(StackExtension.class)
public @interface TidemarkStack {}
