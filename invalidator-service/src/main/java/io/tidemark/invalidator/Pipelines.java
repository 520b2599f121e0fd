package io.tidemark.invalidator;

import static io.tidemark.invalidator.Parts.name;
import static java.util.Objects.requireNonNull;

import io.tidemark.Namespace;
import io.tidemark.invalidator.admin.RegionHealth;
import io.tidemark.invalidator.inspect.Store;
import io.tidemark.invalidator.log.Appender;
import io.tidemark.invalidator.log.LogSettings;
import io.tidemark.invalidator.log.RedisLogWriter;
import io.tidemark.invalidator.log.Voucher;
import io.tidemark.invalidator.metrics.Counters;
import io.tidemark.invalidator.metrics.Meters;
import io.tidemark.invalidator.progress.LogProgress;
import io.tidemark.invalidator.progress.OffsetReporter;
import io.tidemark.invalidator.progress.ProgressReporter;
import io.tidemark.invalidator.progress.RegionProgress;
import io.tidemark.invalidator.purge.Purger;
import io.tidemark.invalidator.purge.Sweeper;
import io.tidemark.invalidator.source.Brokers;
import io.tidemark.invalidator.source.KafkaEventSource;
import io.tidemark.invalidator.source.Topic;
import io.tidemark.invalidator.status.LogMonitor;
import io.tidemark.invalidator.status.Regions;
import io.tidemark.invalidator.work.Worker;
import io.tidemark.protocol.LogKeys;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.RedisLogReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Wires each namespace's topics to each Redis that holds it. Every log has consumers, connections
 * and threads of its own, so a slow one holds up no other.
 */
final class Pipelines {
  private static final Duration COMMAND_TIMEOUT = Duration.ofSeconds(2);

  /** Appenders, their voucher and the reports each have a connection, and never queue together. */
  private record Cluster(String name, Brokers appending, Voucher voucher, Brokers reporting) {}

  /** A namespace's topic in one cluster. */
  private record Source(Namespace namespace, Cluster cluster) {}

  /** Filled by {@link #install}. */
  final Map<Namespace, List<Store>> stores = new LinkedHashMap<>();

  final Map<Namespace, Regions> regions = new LinkedHashMap<>();

  private final InvalidatorConfiguration configuration;
  private final Parts parts;
  private final List<Cluster> clusters;
  private final List<Worker> vouchers = new ArrayList<>();
  private final Map<Source, List<LogProgress>> readers = new LinkedHashMap<>();

  Pipelines(InvalidatorConfiguration configuration, Parts parts) {
    this.configuration = configuration;
    this.parts = parts;
    this.clusters =
        configuration.kafka().stream()
            .map(
                kafka ->
                    new Cluster(
                        kafka.name(),
                        parts.connect(kafka),
                        new Voucher(parts.connect(kafka)),
                        parts.connect(kafka)))
            .toList();
  }

  void install() {

    for (RedisSettings redis : configuration.redis()) {
      RedisLink link = parts.own(redis.newLink(COMMAND_TIMEOUT));
      configuration.namespacesOf(redis).forEach(namespace -> installLog(namespace, redis, link));
    }
    clusters.forEach(
        cluster -> vouchers.add(parts.runChecked(name("vouch", cluster.name), cluster.voucher)));
    stores.forEach(
        (namespace, all) ->
            regions.put(
                namespace,
                new Regions(configuration.region(), all.stream().map(Store::monitor).toList())));
    readers.forEach(this::installReports);
  }

  private void installLog(Namespace namespace, RedisSettings redis, RedisLink server) {
    Meters meters = parts.meters().with("namespace", namespace).with("redis", redis.name());
    LogKeys keys = new LogKeys(namespace);

    RedisLink purgeLink = parts.own(server.another());
    Purger purger = new Purger(purgeLink, keys, configuration.purge(), meters);
    parts.runChecked(name("purge", namespace, redis.name()), purger);
    parts.runChecked(
        name("sweep", namespace, redis.name()),
        new Sweeper(parts.own(server.another()), keys, configuration.purge(), meters));
    parts
        .environment()
        .healthChecks()
        .register(
            name("region", namespace, redis.name()),
            new RegionHealth(new RedisLogReader(purgeLink, keys)));

    List<String> sources = clusters.stream().map(Cluster::name).toList();
    LogSettings settings =
        new LogSettings(sources, configuration.sourceLag(), redis.buckets(), redis.maxLogBytes());
    List<Appender> appenders = new ArrayList<>();
    List<Worker> appending = new ArrayList<>();
    for (Cluster kafka : clusters) {
      Counters counters = meters.with("kafka", kafka.name());
      Topic topic = new Topic(kafka.appending, namespace.topic());
      Appender appender =
          new Appender(
              new KafkaEventSource(namespace, topic, counters),
              new RedisLogWriter(parts.own(server.another()), keys, kafka.name(), settings),
              counters);
      appenders.add(appender);

      appending.add(
          parts.runChecked(name("append", namespace, redis.name(), kafka.name()), appender));
      kafka.voucher.serve(topic.name(), appender);
      readers
          .computeIfAbsent(new Source(namespace, kafka), unused -> new ArrayList<>())
          .add(new LogProgress(appender::reached, purger::cleared));
    }

    RedisLink watching = parts.own(server.another());
    LogMonitor monitor =
        new LogMonitor(
            redis.name(),
            watching,
            keys,
            () -> appenders.stream().mapToLong(Appender::lag).sum(),
            () ->
                Stream.concat(appending.stream(), vouchers.stream())
                    .map(Worker::trouble)
                    .filter(Objects::nonNull)
                    .findFirst());
    monitor.report(meters);
    parts.run(name("monitor", namespace, redis.name()), monitor);
    stores
        .computeIfAbsent(namespace, unused -> new ArrayList<>())
        .add(new Store(watching, keys, monitor, purger.casualties()));
  }

  /** No guarantee rests on these, so a failure is logged and is no reason to be unhealthy. */
  private void installReports(Source source, List<LogProgress> logs) {
    RegionProgress progress = new RegionProgress(configuration.region(), logs);
    String cluster = source.cluster.name;
    Brokers brokers = source.cluster.reporting;
    parts.run(
        name("progress", source.namespace, cluster),
        new ProgressReporter(
            progress, requireNonNull(regions.get(source.namespace)), brokers, source.namespace));
    parts.run(
        name("offsets", source.namespace, cluster),
        new OffsetReporter(progress, new Topic(brokers, source.namespace.topic())));
  }
}
