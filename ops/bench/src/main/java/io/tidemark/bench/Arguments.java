package io.tidemark.bench;

import static java.util.Objects.requireNonNull;

import io.tidemark.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A command line of scenario names, {@code --json FILE} and options that take a number. */
public record Arguments<S>(List<S> named, @Nullable Path json, Map<String, Long> numbers) {
  public static <S> Arguments<S> parse(
      List<String> words, List<S> known, Function<S, String> nameOf, String... numberOptions) {
    Set<S> named = new LinkedHashSet<>();
    Map<String, Long> numbers = new HashMap<>();
    Path json = null;
    for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      if (word.equals("--json")) {
        json = writable(valueOf(word, rest));
      } else if (List.of(numberOptions).contains(word)) {
        numbers.put(word, number(word, valueOf(word, rest)));
      } else {
        named.add(find(word, known, nameOf));
      }
    }
    return new Arguments<>(List.copyOf(named), json, Map.copyOf(numbers));
  }

  public List<S> scenariosOr(List<S> defaults) {
    return named.isEmpty() ? defaults : named;
  }

  private static String valueOf(String option, Iterator<String> rest) {
    if (!rest.hasNext()) {
      throw new IllegalArgumentException(option + " needs a value");
    }
    return rest.next();
  }

  private static long number(String option, String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          option + " needs a whole number, not " + Text.quote(text), e);
    }
  }

  private static <S> S find(String name, List<S> known, Function<S, String> nameOf) {
    List<String> names = known.stream().map(nameOf).toList();
    if (!names.contains(name)) {
      throw new IllegalArgumentException(Text.quote(name) + " is not one of " + names);
    }
    return known.get(names.indexOf(name));
  }

  /** Checked now, and not after minutes of measuring. */
  private static Path writable(String name) {
    Path file = Path.of(name).toAbsolutePath();
    if (Files.isDirectory(file) || !Files.isDirectory(requireNonNull(file.getParent()))) {
      throw new IllegalArgumentException(
          "--json needs a file in a folder that exists, not " + Text.quote(name));
    }
    return file;
  }
}
