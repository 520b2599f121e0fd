package io.tidemark.shop.demo;

import io.tidemark.shop.traffic.Traffic;
import io.tidemark.stack.StackArguments;
import io.tidemark.stack.StackCommand;
import java.sql.SQLException;
import java.util.stream.Stream;

/** {@code ops/run stack --shop}: the local stack, with the shop on it under traffic. */
public final class BusyStack {
  private BusyStack() {}

  public static void main(String[] args) throws InterruptedException, SQLException {
    StackArguments arguments =
        StackArguments.parseOrExit(
            "stack", Stream.of(args).filter(arg -> !arg.equals("--shop")).toArray(String[]::new));
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "warn");
    ShopDatabase database = new ShopDatabase();
    StackCommand.run(
        arguments,
        stack -> {
          Shop shop = new Shop(stack, database.pool, Traffic.AUDITED);
          Traffic.start(shop.readers.stream().map(Shop.Reader::service).toList(), shop.writer);
          System.out.println("  The shop is under traffic, with the caches products and listings");
        },
        database.outboxSection());
  }
}
