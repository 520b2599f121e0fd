package io.tidemark.chaos.workload;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  @Test
  void anotherMappingSeesARowAsItWasOneLagAgo(@TempDir Path dir) {
    Database writer = new Database(dir.resolve("database"));
    Database reader = new Database(dir.resolve("database"));
    writer.commit(3, 10, System.nanoTime() - HOURS.toNanos(2));
    writer.commit(3, 11, System.nanoTime());

    assertThat(reader.read(3, 0)).isEqualTo(11);
    assertThat(reader.read(3, HOURS.toNanos(1))).isEqualTo(10);
    assertThat(reader.read(3, HOURS.toNanos(3))).isZero();
    assertThat(reader.read(4, 0)).isZero();
  }
}
