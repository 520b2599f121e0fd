package io.tidemark.chaos.plant;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/**
 * A bug: one piece of the product's source, and what takes its place.
 *
 * @param scenario the one in which the checker has to find it
 * @param text occurs once in the part, in whichever file
 */
public record Plant(String name, String scenario, Part part, String text, String replacement) {
  /** Where a bug can be planted. */
  public enum Part {
    CLIENT("cache-client/core/src/main"),
    STARTER("cache-client/spring/src/main"),
    /** Its scripts alone: it runs from a jar, whose classes nothing can be put in front of. */
    INVALIDATOR("invalidator-service/src/main/resources");

    private final String sources;

    Part(String sources) {
      this.sources = sources;
    }
  }

  /**
   * Writes the changed script, or the changed file's classes, into a folder for a class path. The
   * source tree is only read.
   *
   * @throws IllegalStateException if the source no longer fits this plant
   */
  public void writeTo(Path folder) {
    try {
      Path original = find();
      String changed = Files.readString(original).replace(text, replacement);
      String path = checkout().relativize(original).toString();
      Path copy = folder.resolve(path.replaceFirst(".*?/src/main/(java|resources)/", ""));
      Files.createDirectories(requireNonNull(copy.getParent()));
      Files.writeString(copy, changed);
      if (path.endsWith(".java")) {
        compile(copy, folder);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path find() throws IOException {
    List<Path> places = new ArrayList<>();
    try (Stream<Path> files = Files.walk(checkout().resolve(part.sources))) {
      for (Path file : files.filter(any -> any.toString().matches(".*\\.(java|lua)")).toList()) {
        String source = Files.readString(file);
        for (int at = source.indexOf(text); at >= 0; at = source.indexOf(text, at + 1)) {
          places.add(file);
        }
      }
    }
    if (places.size() != 1) {
      throw new IllegalStateException(
          "the plant %s needs `%s` once in %s, and finds it in %s; bring Plants up to date"
              .formatted(name, text, part.sources, places));
    }
    return places.get(0);
  }

  private void compile(Path source, Path folder) {
    ToolProvider javac =
        ToolProvider.findFirst("javac")
            .orElseThrow(() -> new IllegalStateException("planting needs a JDK"));
    StringWriter messages = new StringWriter();
    PrintWriter out = new PrintWriter(messages, true);
    String classPath = System.getProperty("java.class.path");
    String[] arguments = {
      "-proc:none", "-parameters", "-cp", classPath, "-d", folder.toString(), source.toString()
    };
    if (javac.run(out, out, arguments) != 0) {
      throw new IllegalStateException("the plant " + name + " does not compile: " + messages);
    }
  }

  private static Path checkout() {
    try {
      Path dir = Path.of(Plant.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      while (!Files.exists(dir.resolve("ops/run"))) {
        dir = requireNonNull(dir.getParent(), "planting needs Tidemark's source tree");
      }
      return dir;
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
