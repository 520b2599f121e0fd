package io.tidemark.shop.demo;

import io.tidemark.stack.LocalStack;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.StackArguments;
import io.tidemark.stack.StackException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.slf4j.LoggerFactory;

/** Starts two regions, plays the scenes, and exits with 1 if any reader is stale. */
public final class Demo {
  private Demo() {}

  public static void main(String[] args) {
    StackArguments arguments = StackArguments.parseOrExit("demo", args);
    try {
      run(arguments);
      System.out.println(
          "\nNo reader was stale. Times count from the start of the database write.");
      System.out.println(
          "The shop's code is in ops/shop: start with ReadService and WriteService.");
      System.exit(0);
    } catch (DemoFailure | StackException e) {
      System.err.println("\nFAILED: " + e.getMessage());
    } catch (Exception e) {
      System.err.println("\nFAILED: " + e);
      LoggerFactory.getLogger(Demo.class).error("The demo failed", e);
    }
    System.err.println("The logs are in " + arguments.dir());
    System.exit(1);
  }

  private static void run(StackArguments arguments) throws Exception {
    Path dir = Files.createDirectories(arguments.dir());
    System.setProperty("org.slf4j.simpleLogger.logFile", dir.resolve("shop.log").toString());
    System.setProperty("org.slf4j.simpleLogger.showDateTime", "true");
    System.out.printf(
        "Starting Kafka and two regions, each with Redis (%s), an invalidator and two readers%n",
        arguments.topology().name().toLowerCase(Locale.ROOT));
    try (ShopDatabase database = new ShopDatabase();
        LocalStack stack =
            LocalStack.start(
                dir,
                arguments.topology(),
                RedisOptions.defaults(),
                step -> System.out.println("  " + step),
                database.outboxSection());
        // With no audit, since the scenes count the reads that reach the database.
        Shop shop = new Shop(stack, database.pool, 0)) {
      PriceChange.play(shop);
      Sale.play(shop, stack);
      Crash.play(shop);
    }
  }
}
