package io.tidemark.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Tags the value of a {@code @Cacheable} or {@code @CachePut} method. Invalidating any of the tags
 * invalidates the value. On any other method of a bean, it tags the cached methods that call it.
 *
 * <pre>{@code
 * @Cacheable("products")
 * @CacheTags({"product:#{#id}", "category:#{#result.categoryId}"})
 * public Product find(long id)
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface CacheTags {
  /**
   * Each is plain text, a template, or SpEL over the arguments and {@code #result}. An expression
   * may give a collection of tags, or null for none.
   */
  String[] value();
}
