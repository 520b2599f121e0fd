package io.tidemark.spring;

import static java.util.Objects.requireNonNullElse;

import io.tidemark.Target;
import io.tidemark.Text;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.context.expression.MethodBasedEvaluationContext;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.expression.BeanResolver;
import org.springframework.expression.EvaluationException;
import org.springframework.expression.Expression;
import org.springframework.expression.ParseException;
import org.springframework.expression.ParserContext;
import org.springframework.expression.common.LiteralExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.util.ObjectUtils;

/** The tags of one annotation on one method. */
final class TagExpressions {
  private static final SpelExpressionParser PARSER = new SpelExpressionParser();
  private static final ParameterNameDiscoverer NAMES = new DefaultParameterNameDiscoverer();
  private static final Pattern SPEL = Pattern.compile("[#'\"]|^\\s*(@|T\\()");
  private static final Pattern ALWAYS_DEFINED = Pattern.compile("result|[ap]\\d+");

  /** What {@code #root} is. */
  record Root(
      Method method, String methodName, List<@Nullable Object> args, @Nullable Object target) {}

  private final Method method;
  private final BeanResolver beans;
  private final List<Expression> expressions;
  private final List<String> parameters;

  TagExpressions(String[] texts, Method method, BeanResolver beans) {
    this.method = method;
    this.beans = beans;
    this.expressions = Stream.of(texts).map(this::parse).toList();
    this.parameters = List.of(requireNonNullElse(NAMES.getParameterNames(method), new String[0]));
  }

  /** The tags of the expressions that work. Those that do not are noted in {@code failures}. */
  List<String> evaluate(MethodInvocation invocation, @Nullable Object result, Failures failures) {
    Object[] arguments = invocation.getArguments();
    Root root = new Root(method, method.getName(), Arrays.asList(arguments), invocation.getThis());
    var context =
        new MethodBasedEvaluationContext(root, method, arguments, NAMES) {
          @Override
          public @Nullable Object lookupVariable(String name) {
            // SpEL would make it null, and the value would carry a tag that nobody invalidates.
            if (!parameters.contains(name) && !ALWAYS_DEFINED.matcher(name).matches()) {
              throw new IllegalStateException(
                  "a tag of %s uses #%s, and its parameters are %s; compile with -parameters, or write #p0"
                      .formatted(method, name, parameters));
            }
            return super.lookupVariable(name);
          }
        };
    context.setBeanResolver(beans);
    context.setVariable("result", result);
    List<String> tags = new ArrayList<>();
    for (Expression expression : expressions) {
      failures.attempt(
          () -> {
            try {
              collect(expression.getValue(context), tags);
            } catch (EvaluationException e) {
              if (result != null || !expression.getExpressionString().contains("#result")) {
                throw e;
              }
            }
          });
    }
    return tags;
  }

  private Expression parse(String text) {
    try {
      if (text.contains("#{")) {
        return PARSER.parseExpression(text, ParserContext.TEMPLATE_EXPRESSION);
      }
      return SPEL.matcher(text).find()
          ? PARSER.parseExpression(text)
          : new LiteralExpression(new Target.Tag(text).name());
    } catch (ParseException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "the tag %s of %s is not valid; write it like \"product:#{#id}\""
              .formatted(Text.quote(text), method),
          e);
    }
  }

  private static void collect(@Nullable Object value, List<String> tags) {
    if (value instanceof Iterable<?> several) {
      several.forEach(one -> collect(one, tags));
    } else if (value != null && value.getClass().isArray()) {
      collect(Arrays.asList(ObjectUtils.toObjectArray(value)), tags);
    } else if (value != null) {
      tags.add(value instanceof Enum<?> constant ? constant.name() : value.toString());
    }
  }
}
