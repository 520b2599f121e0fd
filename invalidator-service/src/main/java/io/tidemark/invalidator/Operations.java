package io.tidemark.invalidator;

import static io.tidemark.invalidator.Parts.name;
import static java.util.Objects.requireNonNull;

import io.dropwizard.core.setup.AdminEnvironment;
import io.tidemark.Namespace;
import io.tidemark.invalidator.admin.ApiServlet;
import io.tidemark.invalidator.admin.ConsoleServlet;
import io.tidemark.invalidator.admin.LazyPublisher;
import io.tidemark.invalidator.admin.PrometheusServlet;
import io.tidemark.invalidator.admin.ReadyServlet;
import io.tidemark.invalidator.admin.Served;
import io.tidemark.invalidator.admin.Tasks;
import io.tidemark.invalidator.admin.TokenFilter;
import io.tidemark.invalidator.inspect.Store;
import io.tidemark.invalidator.ledger.Ledger;
import io.tidemark.invalidator.metrics.Meters;
import io.tidemark.invalidator.source.Brokers;
import io.tidemark.invalidator.source.Topic;
import io.tidemark.invalidator.status.Canary;
import io.tidemark.invalidator.status.Regions;
import io.tidemark.invalidator.status.StatusReader;
import jakarta.servlet.DispatcherType;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Wires what operators use: status, the canary, the API, the tasks and the console. */
record Operations(InvalidatorConfiguration configuration, Parts parts, @Nullable Ledger ledger) {
  /** {@code stores} has each namespace's, and {@code regions} its status. */
  void install(Map<Namespace, List<Store>> stores, Map<Namespace, Regions> regions) {
    List<Brokers> clusters = configuration.kafka().stream().map(parts::connect).toList();
    Map<String, Served> namespaces = new LinkedHashMap<>();
    regions.forEach(
        (namespace, status) ->
            namespaces.put(
                namespace.name(),
                serve(namespace, requireNonNull(stores.get(namespace)), status, clusters)));

    AdminEnvironment admin = parts.environment().admin();
    admin
        .addFilter("tokens", new TokenFilter(configuration.tokens()))
        .addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/*");
    admin
        .addServlet("ready", new ReadyServlet(parts.environment().healthChecks()))
        .addMapping(ReadyServlet.PATH);
    admin
        .addServlet("prometheus", new PrometheusServlet(parts.meters()))
        .addMapping(PrometheusServlet.PATH);
    admin.addServlet("console", new ConsoleServlet()).addMapping(ConsoleServlet.PATH + "/*");
    admin
        .addServlet("api", new ApiServlet(configuration.region(), namespaces))
        .addMapping(ApiServlet.PATH + "/*");
    new Tasks(namespaces).all().forEach(admin::addTask);
  }

  private Served serve(
      Namespace namespace, List<Store> stores, Regions regions, List<Brokers> clusters) {
    Map<String, LazyPublisher> publishers = new LinkedHashMap<>();
    for (Brokers brokers : clusters) {
      String cluster = brokers.settings().name();
      publishers.put(cluster, parts.own(new LazyPublisher(brokers, namespace)));
      parts.run(
          name("status", namespace, cluster),
          new StatusReader(new Topic(brokers, namespace.progressTopic()), regions));
      if (configuration.canary().enabled()) {
        Meters meters = parts.meters().with("namespace", namespace).with("kafka", cluster);
        parts.run(
            name("canary", namespace, cluster),
            new Canary(
                brokers,
                namespace,
                stores.stream().map(Store::monitor).toList(),
                configuration.canary(),
                meters));
      }
    }
    Map<String, Store> byName = new LinkedHashMap<>();
    stores.forEach(store -> byName.put(store.name(), store));
    return new Served(namespace, regions, byName, publishers, ledger);
  }
}
