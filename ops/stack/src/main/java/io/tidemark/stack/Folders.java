package io.tidemark.stack;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** The files that servers are given. */
final class Folders {
  private Folders() {}

  /** A new folder that only this user can read, so that no server meets an earlier run's data. */
  static Path createFresh(Path parent, String name) {
    try {
      return Files.createTempDirectory(Files.createDirectories(parent), name + "-")
          .toAbsolutePath();
    } catch (IOException e) {
      throw new StackException("cannot create a folder in " + parent + ": " + e, e);
    }
  }

  static Path write(Path file, String text) {
    try {
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void delete(Path folder) {
    if (!Files.exists(folder)) {
      return;
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
