package io.tidemark.invalidator;

import com.codahale.metrics.MetricRegistry;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.lifecycle.AutoCloseableManager;
import io.tidemark.Namespace;
import io.tidemark.invalidator.admin.RegionHealth;
import io.tidemark.invalidator.log.Appender;
import io.tidemark.invalidator.log.OffsetReporter;
import io.tidemark.invalidator.log.RedisLogWriter;
import io.tidemark.invalidator.log.Voucher;
import io.tidemark.invalidator.purge.PurgeLease;
import io.tidemark.invalidator.purge.Purger;
import io.tidemark.invalidator.purge.Sweeper;
import io.tidemark.invalidator.source.KafkaEventSource;
import io.tidemark.invalidator.source.Topic;
import io.tidemark.invalidator.work.Job;
import io.tidemark.invalidator.work.Worker;
import io.tidemark.protocol.LogKeys;
import io.tidemark.redis.LogReader;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.RedisLogReader;
import java.time.Duration;

/** Wires one namespace's topic to one Redis. Dropwizard stops the parts in reverse order. */
final class Pipeline {
  private static final Duration COMMAND_TIMEOUT = Duration.ofSeconds(2);

  private final Environment environment;

  private Pipeline(Environment environment) {
    this.environment = environment;
  }

  static void install(InvalidatorConfiguration configuration, Environment environment) {
    new Pipeline(environment).wire(configuration);
  }

  private void wire(InvalidatorConfiguration configuration) {
    Namespace namespace = configuration.namespace();
    RedisSettings redis = configuration.redis();
    MetricRegistry metrics = environment.metrics();
    LogKeys keys = new LogKeys(namespace);

    // Two links, so that an append never queues behind the purge's pipeline.
    RedisLink appendLink = own(redis.newLink(COMMAND_TIMEOUT));
    RedisLink purgeLink = own(redis.newLink(COMMAND_TIMEOUT));
    Topic topic = own(new Topic(configuration.kafka(), namespace));

    Appender appender =
        new Appender(
            new KafkaEventSource(configuration.kafka(), namespace, topic, metrics),
            new RedisLogWriter(appendLink, keys, redis.maxLogBytes(), redis.buckets()),
            metrics);
    PurgeLease lease = new PurgeLease(purgeLink, keys);
    run("append", appender);
    run("vouch", new Voucher(topic, appender));
    run("purge", new Purger(purgeLink, keys, lease, configuration.purge(), metrics));
    run("sweep", new Sweeper(purgeLink, keys, lease, configuration.purge(), metrics));
    LogReader log = new RedisLogReader(purgeLink, keys);
    String group = namespace.topic() + '.' + configuration.region();
    environment.lifecycle().manage(new Worker("offsets", new OffsetReporter(log, topic, group)));
    environment.healthChecks().register("region", new RegionHealth(log));
  }

  private <T extends AutoCloseable> T own(T resource) {
    environment.lifecycle().manage(new AutoCloseableManager(resource));
    return resource;
  }

  private void run(String name, Job job) {
    Worker worker = new Worker(name, job);
    environment.lifecycle().manage(worker);
    environment.healthChecks().register(name, worker);
  }
}
