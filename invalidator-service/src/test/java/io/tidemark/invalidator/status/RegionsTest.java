package io.tidemark.invalidator.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class RegionsTest {
  private final Regions regions = new Regions("eu", List.of());

  @Test
  void retiredRegionStaysAwayOnceKafkaHasDroppedItsTombstone() {
    hearStatus("asia");
    hearStatus("us");
    hear("us".getBytes(UTF_8), "{}".getBytes(UTF_8));
    assertThat(regions.all()).extracting(RegionStatus::name).containsExactly("eu", "us");

    hear("us".getBytes(UTF_8), null);
    assertThat(regions.all()).extracting(RegionStatus::name).containsExactly("eu");
  }

  private void hearStatus(String region) {
    var report = new Regions(region, List.of()).toRecord("progress");
    hear(report.key(), report.value());
  }

  private void hear(byte[] key, byte[] value) {
    regions.hear(new ConsumerRecord<>("progress", 0, 0, key, value));
  }
}
