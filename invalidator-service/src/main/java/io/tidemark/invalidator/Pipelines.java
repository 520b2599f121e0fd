package io.tidemark.invalidator;

import static java.util.stream.Collectors.joining;

import com.codahale.metrics.MetricRegistry;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.lifecycle.AutoCloseableManager;
import io.tidemark.Namespace;
import io.tidemark.invalidator.admin.RegionHealth;
import io.tidemark.invalidator.log.Appender;
import io.tidemark.invalidator.log.LogSettings;
import io.tidemark.invalidator.log.RedisLogWriter;
import io.tidemark.invalidator.log.Voucher;
import io.tidemark.invalidator.progress.LogProgress;
import io.tidemark.invalidator.progress.OffsetReporter;
import io.tidemark.invalidator.progress.ProgressReporter;
import io.tidemark.invalidator.progress.RegionProgress;
import io.tidemark.invalidator.purge.Purger;
import io.tidemark.invalidator.purge.Sweeper;
import io.tidemark.invalidator.source.Brokers;
import io.tidemark.invalidator.source.KafkaEventSource;
import io.tidemark.invalidator.source.KafkaSettings;
import io.tidemark.invalidator.source.Topic;
import io.tidemark.invalidator.work.Job;
import io.tidemark.invalidator.work.Worker;
import io.tidemark.protocol.LogKeys;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.RedisLogReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Wires each namespace's topics to each Redis that holds it. Every log has consumers, connections
 * and threads of its own, so a slow one holds up no other. Dropwizard stops the parts in reverse
 * order.
 */
final class Pipelines {
  private static final Duration COMMAND_TIMEOUT = Duration.ofSeconds(2);

  /** A namespace's topic in one cluster. */
  private record Source(Namespace namespace, Brokers brokers) {}

  private final InvalidatorConfiguration configuration;
  private final Environment environment;
  private final List<Brokers> clusters;
  private final Map<Source, List<LogProgress>> readers = new LinkedHashMap<>();

  Pipelines(InvalidatorConfiguration configuration, Environment environment) {
    this.configuration = configuration;
    this.environment = environment;
    this.clusters = configuration.kafka().stream().map(Brokers::new).toList();
  }

  void install() {
    clusters.forEach(this::own);
    for (RedisSettings redis : configuration.redis()) {
      RedisLink link = own(redis.newLink(COMMAND_TIMEOUT));
      configuration.namespacesOf(redis).forEach(namespace -> installLog(namespace, redis, link));
    }
    readers.forEach(this::installReports);
  }

  private void installLog(Namespace namespace, RedisSettings redis, RedisLink server) {
    MetricRegistry metrics = environment.metrics();
    LogKeys keys = new LogKeys(namespace);
    String log = label(namespace, redis.name());
    RedisLink purgeLink = own(server.another());
    Purger purger = new Purger(purgeLink, keys, configuration.purge(), metrics);
    runChecked("purge" + log, purger);
    runChecked(
        "sweep" + log, new Sweeper(own(server.another()), keys, configuration.purge(), metrics));
    environment
        .healthChecks()
        .register("region" + log, new RegionHealth(new RedisLogReader(purgeLink, keys)));

    List<String> sources = configuration.kafka().stream().map(KafkaSettings::name).toList();
    LogSettings settings =
        new LogSettings(sources, configuration.sourceLag(), redis.buckets(), redis.maxLogBytes());
    for (Brokers brokers : clusters) {
      KafkaSettings kafka = brokers.settings();
      Topic topic = new Topic(brokers, namespace);
      Appender appender =
          new Appender(
              new KafkaEventSource(kafka, namespace, topic, metrics),
              new RedisLogWriter(own(server.another()), keys, kafka.name(), settings),
              metrics);
      String label = label(namespace, redis.name(), kafka.name());
      runChecked("append" + label, appender);
      runChecked("vouch" + label, new Voucher(topic, appender));
      readers
          .computeIfAbsent(new Source(namespace, brokers), unused -> new ArrayList<>())
          .add(new LogProgress(appender::reached, purger::cleared));
    }
  }

  /** No guarantee rests on these, so a failure is logged and is no reason to be unhealthy. */
  private void installReports(Source source, List<LogProgress> logs) {
    RegionProgress progress = new RegionProgress(configuration.region(), logs);
    String label = label(source.namespace, source.brokers.settings().name());
    run("progress" + label, new ProgressReporter(progress, source.brokers, source.namespace));
    run(
        "offsets" + label,
        new OffsetReporter(progress, new Topic(source.brokers, source.namespace)));
  }

  private static String label(Namespace namespace, String... names) {
    return ":" + namespace + Stream.of(names).map(name -> "/" + name).collect(joining());
  }

  private <T extends AutoCloseable> T own(T resource) {
    environment.lifecycle().manage(new AutoCloseableManager(resource));
    return resource;
  }

  private Worker run(String name, Job job) {
    Worker worker = new Worker(name, job);
    environment.lifecycle().manage(worker);
    return worker;
  }

  private void runChecked(String name, Job job) {
    environment.healthChecks().register(name, run(name, job));
  }
}
