package io.tidemark.bench;

import static java.util.Objects.requireNonNull;

import io.tidemark.Text;
import io.tidemark.bench.scenario.Scenario;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The command line. With no scenario named, all of them run. */
record BenchArguments(List<Scenario> scenarios, @Nullable Path json) {
  static BenchArguments parse(List<String> words, List<Scenario> known) {
    Set<Scenario> chosen = new LinkedHashSet<>();
    Path json = null;
    for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      if (!word.equals("--json")) {
        chosen.add(find(word, known));
      } else if (rest.hasNext()) {
        json = writable(rest.next());
      } else {
        throw new IllegalArgumentException("--json needs a file name");
      }
    }
    return new BenchArguments(chosen.isEmpty() ? known : List.copyOf(chosen), json);
  }

  private static Scenario find(String name, List<Scenario> known) {
    return known.stream()
        .filter(scenario -> scenario.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "%s is not one of %s"
                        .formatted(Text.quote(name), known.stream().map(Scenario::name).toList())));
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
