package io.tidemark.shop.traffic;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.tidemark.shop.ReadService;
import io.tidemark.shop.WriteService;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thousand page views a second on each reader, a few price changes, and now and then a sale. */
public final class Traffic {
  /** The share of product pages that the shop audits. */
  public static final double AUDITED = 0.001;

  private static final Logger LOG = LoggerFactory.getLogger(Traffic.class);
  private static final int POPULAR_PRODUCTS = 2000;
  private static final long CATEGORY = 7;

  private interface Visit {
    void run() throws SQLException;
  }

  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(4);

  private Traffic() {}

  /** It goes on until the process ends. */
  public static void start(List<ReadService> readers, WriteService writer) {
    Traffic traffic = new Traffic();
    for (ReadService reader : readers) {
      traffic.every(
          Duration.ofMillis(20),
          () -> {
            reader.categoryListing(CATEGORY);
            for (int page = 0; page < 20; page++) {
              reader.productPage(popularProduct());
            }
          });
    }
    traffic.every(
        Duration.ofMillis(700),
        () ->
            writer.changePrice(
                popularProduct(),
                BigDecimal.valueOf(ThreadLocalRandom.current().nextInt(100, 5000), 2)));
    traffic.every(
        Duration.ofMinutes(1),
        () -> writer.startSale(CATEGORY, ThreadLocalRandom.current().nextInt(30)));
  }

  /** Each is about as popular as the inverse of its id. */
  private static long popularProduct() {
    return (long) Math.pow(POPULAR_PRODUCTS, ThreadLocalRandom.current().nextDouble());
  }

  private void every(Duration interval, Visit visit) {
    Runnable next =
        () -> {
          try {
            visit.run();
          } catch (SQLException | RuntimeException e) {
            LOG.warn("A visit failed: {}", e.toString());
            LockSupport.parkNanos(SECONDS.toNanos(1));
          }
        };
    var unused =
        threads.scheduleWithFixedDelay(
            next, interval.toMillis(), interval.toMillis(), MILLISECONDS);
  }
}
