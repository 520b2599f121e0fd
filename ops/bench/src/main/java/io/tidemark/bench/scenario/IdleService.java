package io.tidemark.bench.scenario;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.Subject;
import io.tidemark.bench.contender.TidemarkReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** A JVM for {@link Footprint} to weigh: bare, or with a client that has cached one entry. */
public final class IdleService {
  static final String REDIS = "bench.redis";

  private IdleService() {}

  /** Listens on the given port once it is ready. */
  public static void main(String[] args) throws IOException {
    // Opens every jar, as the client would. Their indexes take megabytes, and most are peers'.
    var unused = ClassLoader.getSystemResource("absent");
    String redis = System.getProperty(REDIS);
    try (Owned owned = new Owned()) {
      if (redis != null) {
        owned.add(startClient(redis));
      }
      ServerSocket ready =
          owned.add(
              new ServerSocket(Integer.parseInt(args[0]), 1, InetAddress.getLoopbackAddress()));
      while (!ready.isClosed()) {
        ready.accept().close();
      }
    }
  }

  static TidemarkReader startClient(String redis) {
    TidemarkReader reader =
        new TidemarkReader(redis, CacheSpec.lasting("products", 10_000), new Catalog());
    Catalog.check(Subject.TIDEMARK, "1", reader.get("1"));
    return reader;
  }
}
