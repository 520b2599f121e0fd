package io.tidemark.stack;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Where the servers' programs are: the source tree that this class was built in, if any. */
public final class Checkout {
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
    return BundledServers.unpack();
  }

  /** The path of a server's program, which is fetched first if this machine has none. */
  public static String provision(String server) {
    String script = root().resolve("ops/stack/provision").toString();
    String output = ChildProcess.run(List.of(script, server), Duration.ofMinutes(10));
    return output.substring(output.lastIndexOf('\n') + 1);
  }

  /** The libraries that a module runs with. */
  static String classpath(String module) {
    try {
      return Files.readString(built(module, "classpath"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
