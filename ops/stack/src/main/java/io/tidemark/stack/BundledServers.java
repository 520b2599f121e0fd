package io.tidemark.stack;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** The programs inside {@code tidemark-junit}, unpacked into the layout of a built checkout. */
final class BundledServers {
  private static final String FOLDER = "META-INF/tidemark-servers/";
  private static final String PROVISION = "ops/stack/provision";

  private BundledServers() {}

  static synchronized Path unpack() {
    URL bundle = BundledServers.class.getClassLoader().getResource(FOLDER + PROVISION);
    try {
      if (bundle == null || !(bundle.openConnection() instanceof JarURLConnection connection)) {
        throw new StackException(
            "outside a Tidemark checkout, tidemark-stack needs tidemark-junit on the class path");
      }
      connection.setUseCaches(false);
      try (JarFile jar = connection.getJarFile()) {
        List<JarEntry> files =
            jar.stream()
                .filter(entry -> entry.getName().startsWith(FOLDER) && !entry.isDirectory())
                .toList();
        int contents = files.stream().map(JarEntry::getCrc).toList().hashCode();
        Path home =
            caches().resolve("tidemark").resolve("servers-" + Integer.toHexString(contents));
        if (!Files.exists(home)) {
          extract(jar, files, home);
        }
        return home;
      }
    } catch (IOException e) {
      throw new StackException("cannot unpack the servers into " + caches() + ": " + e, e);
    }
  }

  private static Path caches() {
    String chosen = System.getenv("XDG_CACHE_HOME");
    return chosen == null || chosen.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".cache")
        : Path.of(chosen).toAbsolutePath();
  }

  /** The folder appears in one step, since several test JVMs can get here at once. */
  private static void extract(JarFile jar, List<JarEntry> files, Path home) throws IOException {
    Path work = Folders.createFresh(requireNonNull(home.getParent()), "unpacking");
    try {
      for (JarEntry entry : files) {
        Path file = work.resolve(entry.getName().substring(FOLDER.length()));
        Files.createDirectories(requireNonNull(file.getParent()));
        try (InputStream bytes = jar.getInputStream(entry)) {
          Files.copy(bytes, file);
        }
      }
      work.resolve(PROVISION).toFile().setExecutable(true);
      Folders.write(
          work.resolve("ops/broker/target/classpath"),
          home.resolve("ops/broker/target/lib") + File.separator + "*");
      Files.move(work, home);
    } catch (IOException e) {
      if (!Files.exists(home)) {
        throw e;
      }
    } finally {
      Folders.delete(work);
    }
  }
}
