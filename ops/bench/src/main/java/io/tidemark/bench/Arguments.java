package io.tidemark.bench;

import static java.util.Objects.requireNonNull;

import io.tidemark.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A command line of scenario names, {@code --json FILE} and a command's own options. */
public record Arguments<S>(
    List<S> named, Map<String, Path> files, Map<String, Long> numbers, Set<String> flags) {
  /** What follows an option. */
  enum Takes {
    NOTHING,
    NUMBER,
    FILE
  }

  public static <S> Arguments<S> parse(
      List<String> words, List<S> known, Function<S, String> nameOf, String... numberOptions) {
    Map<String, Takes> options = new HashMap<>();
    List.of(numberOptions).forEach(option -> options.put(option, Takes.NUMBER));
    return parse(words, known, nameOf, options);
  }

  static <S> Arguments<S> parse(
      List<String> words, List<S> known, Function<S, String> nameOf, Map<String, Takes> options) {
    Set<S> named = new LinkedHashSet<>();
    Map<String, Long> numbers = new HashMap<>();
    Map<String, Path> files = new HashMap<>();
    Set<String> flags = new HashSet<>();
    for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      Takes takes = word.equals("--json") ? Takes.FILE : options.get(word);
      if (takes == Takes.FILE) {
        files.put(word, writable(word, valueOf(word, rest)));
      } else if (takes == Takes.NOTHING) {
        flags.add(word);
      } else if (takes == Takes.NUMBER) {
        numbers.put(word, number(word, valueOf(word, rest)));
      } else {
        named.add(find(word, known, nameOf));
      }
    }
    return new Arguments<>(
        List.copyOf(named), Map.copyOf(files), Map.copyOf(numbers), Set.copyOf(flags));
  }

  public @Nullable Path json() {
    return files.get("--json");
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
  private static Path writable(String option, String name) {
    Path file = Path.of(name).toAbsolutePath();
    if (Files.isDirectory(file) || !Files.isDirectory(requireNonNull(file.getParent()))) {
      throw new IllegalArgumentException(
          option + " needs a file in a folder that exists, not " + Text.quote(name));
    }
    return file;
  }
}
