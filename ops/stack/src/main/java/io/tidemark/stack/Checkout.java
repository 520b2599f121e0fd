package io.tidemark.stack;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The source tree that this class was built in, where the servers' programs are. */
final class Checkout {
  private Checkout() {}

  static Path root() {
    Path classes;
    try {
      classes = Path.of(Checkout.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new StackException("cannot tell where tidemark-stack was loaded from", e);
    }
    for (Path dir = classes; dir != null; dir = dir.getParent()) {
      if (Files.exists(dir.resolve("ops/run"))) {
        return dir;
      }
    }
    throw new StackException("tidemark-stack runs only inside a Tidemark checkout, not " + classes);
  }

  /** A file in a module's {@code target} folder. */
  static Path built(String module, String file) {
    Path path = root().resolve(module).resolve("target").resolve(file);
    if (!Files.exists(path)) {
      throw new StackException(
          "%s is missing; build it with ./mvnw -pl %s -am package -DskipTests"
              .formatted(path, module));
    }
    return path;
  }
}
