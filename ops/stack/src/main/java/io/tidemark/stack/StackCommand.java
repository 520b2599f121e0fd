package io.tidemark.stack;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** {@code ops/run stack}: runs a {@link LocalStack} until interrupted. */
public final class StackCommand {
  private StackCommand() {}

  public static void main(String[] args) throws InterruptedException {
    run(StackArguments.parseOrExit("stack", args), stack -> {});
  }

  /** Never returns. {@code extras} are for the invalidators, and {@code onReady} gets the stack. */
  public static void run(StackArguments arguments, Consumer<LocalStack> onReady, String... extras)
      throws InterruptedException {
    String[] sections =
        Stream.concat(Stream.of("ledger: {}", "canary: {}"), Stream.of(extras))
            .toArray(String[]::new);
    try {
      serve(arguments.dir(), arguments.topology(), onReady, sections);
    } catch (StackException e) {
      System.err.println(e.getMessage());
    } catch (IOException e) {
      System.err.println("cannot use the folder " + arguments.dir() + ": " + e);
    }
    System.exit(1);
  }

  private static void serve(
      Path dir, Topology topology, Consumer<LocalStack> onReady, String... sections)
      throws IOException, InterruptedException {
    Files.createDirectories(dir);
    try (FileChannel lock = FileChannel.open(dir.resolve("stack.lock"), CREATE, WRITE)) {
      if (lock.tryLock() == null) {
        throw new StackException("a stack is already running in " + dir + "; pass another --dir");
      }
      Path description = dir.resolve("stack.json");
      Files.deleteIfExists(description); // Left by a stack that was killed.
      description.toFile().deleteOnExit();

      System.out.println("Starting Kafka and two regions, with logs in " + dir);
      try (LocalStack stack =
          LocalStack.start(
              dir,
              topology,
              RedisOptions.defaults(),
              step -> System.out.println("  " + step),
              sections)) {
        onReady.accept(stack);
        // A temporary file is readable by its owner alone, as one with tokens should be.
        Path draft = Files.createTempFile(dir, "stack", ".tmp");
        Files.writeString(draft, describe(stack).toPrettyString() + "\n");
        Files.move(draft, description, ATOMIC_MOVE);
        System.out.println(
            "Ready. Addresses and tokens are in " + description + ". Ctrl-C stops it.");
        InvalidatorProcess first = stack.regions().get(0).invalidator();
        // The link signs in, so only a terminal gets it, and never a log.
        System.out.println(
            "Console: "
                + first.adminUrl()
                + "/console/"
                + (System.getenv("TIDEMARK_ON_TERMINAL") == null ? "" : "#token=" + first.token()));
        Thread.currentThread().join();
      }
    }
  }

  private static ObjectNode describe(LocalStack stack) {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("namespace", stack.namespace());
    json.putObject("kafka")
        .put("bootstrap", stack.kafka().bootstrap())
        .put("pid", stack.kafka().pid());
    ArrayNode regions = json.putArray("regions");
    for (LocalStack.Region region : stack.regions()) {
      ObjectNode entry =
          regions.addObject().put("name", region.name()).put("redis", region.redis().uri());
      region.redis().pids().forEach(entry.putArray("redisPids")::add);
      entry
          .put("admin", region.invalidator().adminUrl())
          .put("token", region.invalidator().token());
      entry.putArray("invalidatorPids").add(region.invalidator().pid());
    }
    return json;
  }
}
