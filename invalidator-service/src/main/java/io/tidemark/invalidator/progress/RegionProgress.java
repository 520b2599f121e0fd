package io.tidemark.invalidator.progress;

import io.tidemark.event.Progress;
import java.util.List;

/** A region has come as far through a topic as the slowest of its Redis deployments. */
public record RegionProgress(String region, List<LogProgress> logs) {
  Progress now() {
    return logs.stream().map(log -> log.now(region)).reduce(Progress::least).orElseThrow();
  }
}
