package io.tidemark.invalidator;

import static java.util.stream.Collectors.joining;

import io.dropwizard.core.setup.Environment;
import io.dropwizard.lifecycle.AutoCloseableManager;
import io.tidemark.invalidator.metrics.Meters;
import io.tidemark.invalidator.source.Brokers;
import io.tidemark.invalidator.source.KafkaSettings;
import io.tidemark.invalidator.work.Job;
import io.tidemark.invalidator.work.Worker;
import java.util.stream.Stream;

/** Hands jobs and resources to Dropwizard, which stops them in reverse order. */
record Parts(Environment environment, Meters meters) {
  /** A job's name for threads, logs and health checks, as in {@code append:shop/main/eu}. */
  static String name(String job, Object... of) {
    return job + ":" + Stream.of(of).map(Object::toString).collect(joining("/"));
  }

  Brokers connect(KafkaSettings cluster) {
    return own(new Brokers(cluster));
  }

  <T extends AutoCloseable> T own(T resource) {
    environment.lifecycle().manage(new AutoCloseableManager(resource));
    return resource;
  }

  /** Its failures are only logged. */
  Worker run(String name, Job job) {
    Worker worker = new Worker(name, job);
    environment.lifecycle().manage(worker);
    meters
        .with("name", name)
        .gauge(
            "tidemark.job.healthy",
            "1 if the job's last attempt succeeded",
            () -> worker.isHealthy() ? 1 : 0);
    return worker;
  }

  Worker runChecked(String name, Job job) {
    Worker worker = run(name, job);
    environment.healthChecks().register(name, worker);
    return worker;
  }
}
