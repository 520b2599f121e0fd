package io.tidemark.invalidator.config;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.dropwizard.util.DataSize;
import io.dropwizard.util.Duration;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a setting's text as the setting's type. Jackson's own coercions round and guess. */
final class Scalars {
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?\\d[\\d_]{0,40}(\\.\\d{0,40})?([eE][-+]?\\d{1,2})?");
  private static final Pattern HEXADECIMAL = Pattern.compile("[-+]?0x\\p{XDigit}{1,15}");

  private Scalars() {}

  static SimpleModule module() {
    SimpleModule module = new SimpleModule(Scalars.class.getName());
    String whole = "write a whole number, with no unit";
    Function<String, Integer> integer = text -> Math.toIntExact(wholeNumber(text));
    add(module, int.class, integer, whole);
    add(module, Integer.class, integer, whole);
    add(module, long.class, Scalars::wholeNumber, whole);
    add(module, Long.class, Scalars::wholeNumber, whole);
    add(module, boolean.class, Scalars::truth, "write true or false");
    add(module, Boolean.class, Scalars::truth, "write true or false");
    add(
        module,
        Duration.class,
        Amounts::duration,
        "write a time with its unit, as in 500ms, 1.5s or 2m");
    add(module, DataSize.class, Amounts::size, "write a size, as in 64MiB or 1.5GB");
    return module;
  }

  /** A leading zero does not make it octal. */
  static long wholeNumber(String text) {
    if (HEXADECIMAL.matcher(text).matches()) {
      return Long.decode(text);
    }
    if (!DECIMAL.matcher(text).matches()) {
      throw new IllegalArgumentException();
    }
    return new BigDecimal(text.replace("_", "")).longValueExact();
  }

  static boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  private static <T> void add(
      SimpleModule module, Class<T> type, Function<String, T> parse, String advice) {
    module.addDeserializer(type, new Reader<>(type, parse, advice));
  }

  private static final class Reader<T> extends JsonDeserializer<T> {
    private final Class<T> type;
    private final Function<String, T> parse;
    private final String advice;

    Reader(Class<T> type, Function<String, T> parse, String advice) {
      this.type = type;
      this.parse = parse;
      this.advice = advice;
    }

    @Override
    public @Nullable T deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      if (!parser.currentToken().isScalarValue()) {
        throw refusal(context);
      }
      String text = parser.getText().strip();
      try {
        return text.isEmpty() ? getNullValue(context) : parse.apply(text);
      } catch (IllegalArgumentException | ArithmeticException e) {
        throw refusal(context);
      }
    }

    /** Jackson would take an empty setting for 0 or false, whatever its default. */
    @Override
    public @Nullable T getNullValue(DeserializationContext context) throws JsonMappingException {
      if (type.isPrimitive()) {
        throw refusal(context);
      }
      return null;
    }

    private JsonMappingException refusal(DeserializationContext context) {
      return JsonMappingException.from(context, advice, new Mistake(advice));
    }
  }
}
