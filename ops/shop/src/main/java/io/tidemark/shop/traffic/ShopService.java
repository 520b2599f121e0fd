package io.tidemark.shop.traffic;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariDataSource;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.tidemark.client.Tidemark;
import io.tidemark.shop.Catalog;
import io.tidemark.shop.ReadService;
import io.tidemark.shop.WriteService;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.util.List;

/** One region's shop as docker-compose.yml runs it: on PostgreSQL, with metrics for Prometheus. */
public final class ShopService {
  private static final String NAMESPACE = "shop";

  private ShopService() {}

  public static void main(String[] args) throws IOException {
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    HikariDataSource database = new HikariDataSource();
    database.setJdbcUrl(setting("DATABASE_URL"));
    database.setUsername(setting("DATABASE_USER"));
    database.setPassword(setting("DATABASE_PASSWORD"));
    Catalog catalog = new Catalog(database);
    ReadService reader =
        new ReadService(
            catalog,
            Tidemark.builder()
                .redis(setting("TIDEMARK_REDIS"))
                .namespace(NAMESPACE)
                .metrics(meters),
            Traffic.AUDITED);
    Traffic.start(List.of(reader), new WriteService(catalog, setting("TIDEMARK_KAFKA"), NAMESPACE));

    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(
                System.getenv().getOrDefault("SHOP_HOST", "127.0.0.1"),
                Integer.parseInt(System.getenv().getOrDefault("SHOP_PORT", "8080"))),
            0);
    server.createContext(
        "/prometheus",
        exchange -> {
          exchange
              .getResponseHeaders()
              .set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
          exchange.sendResponseHeaders(200, 0);
          try (OutputStream body = exchange.getResponseBody()) {
            meters.scrape(body);
          }
        });
    server.start();
  }

  private static String setting(String name) {
    return requireNonNull(System.getenv(name), name + " is not set");
  }
}
