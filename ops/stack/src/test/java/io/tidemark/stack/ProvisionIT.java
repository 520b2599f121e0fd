package io.tidemark.stack;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which of a machine's programs are used. Shell scripts stand in for the broken ones. */
class ProvisionIT {
  @TempDir private Path dir;

  @Test
  void redisThatIsOldOrCannotServeIsPassedOver() throws IOException {
    Path real = Path.of(Checkout.provision("redis"));
    program("old/redis-server", "echo 'Redis server v=6.2.0'");
    program("old/redis-cli", "true");
    program("broken/redis-server", "[ $1 = --version ] && echo 'Redis server v=7.2.0'");
    program("broken/redis-cli", "[ $1 = --version ]");
    program("alone/redis-server", "exec '" + real + "' \"$@\"");
    program("whole/redis-server", "exec '" + real + "' \"$@\"");
    program(
        "whole/redis-cli", "exec '" + real.toString().replaceFirst("server$", "cli") + "' \"$@\"");

    assertThat(provision("redis", "old", "broken", "alone", "whole"))
        .isEqualTo(dir.resolve("whole/redis-server"));
  }

  @Test
  void browserHasToShowAPageAndHaveADriverOfItsVersion() throws IOException {
    String version = "[ $1 = --version ] && echo 'Chromium 150.0.1.2 built on Debian 12'";
    for (String folder : List.of("alone", "mismatched", "whole")) {
      program(folder + "/chromium", version + " || echo '<p>shown</p>'");
    }
    program("broken/chromium", version);
    program("mismatched/chromedriver", "echo 'ChromeDriver 149.0.1.2'");
    program("broken/chromedriver", "echo 'ChromeDriver 150.0.1.2'");
    program("whole/chromedriver", "echo 'ChromeDriver 150.0.3.4'");

    assertThat(provision("chromium", "alone", "mismatched", "broken", "whole"))
        .isEqualTo(dir.resolve("whole/chromium"));
  }

  private void program(String name, String script) throws IOException {
    Path file = dir.resolve(name);
    Files.createDirectories(file.resolveSibling(""));
    assertThat(Files.writeString(file, "#!/bin/sh\n" + script + "\n").toFile().setExecutable(true))
        .isTrue();
  }

  private Path provision(String tool, String... folders) {
    StringBuilder path = new StringBuilder("PATH=");
    for (String folder : folders) {
      path.append(dir.resolve(folder)).append(':');
    }
    String script = Checkout.root().resolve("ops/stack/provision").toString();
    return Path.of(
        ChildProcess.run(
            List.of("env", path + System.getenv("PATH"), script, tool), ChildProcess.PATIENCE));
  }
}
