package io.tidemark.stack;

import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** The command line of {@code ops/run stack} and {@code ops/run demo}. */
public record StackArguments(Path dir, Topology topology) {
  /** Parses the arguments of {@code command}, or prints its usage and exits. */
  public static StackArguments parseOrExit(String command, String... arguments) {
    String usage =
        "usage: ops/run "
            + command
            + " [--dir DIR] [--redis standalone|sentinel|cluster]"
            + (command.equals("stack") ? " [--shop]" : "");
    if (List.of(arguments).contains("--help")) {
      System.out.println(usage);
      System.exit(0);
    }
    try {
      return parse(Checkout.root().resolve(".local").resolve(command), arguments);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\n" + usage);
      System.exit(2);
      throw e;
    }
  }

  static StackArguments parse(Path defaultDir, String... arguments) {
    Path dir = defaultDir;
    Topology topology = Topology.STANDALONE;
    for (Iterator<String> rest = List.of(arguments).iterator(); rest.hasNext(); ) {
      String[] option = rest.next().split("=", 2);
      switch (option[0]) {
        case "--dir" -> dir = Path.of(value(option, rest));
        case "--redis" -> topology = topology(value(option, rest));
        default -> throw new IllegalArgumentException("unknown argument: " + option[0]);
      }
    }
    return new StackArguments(dir.toAbsolutePath().normalize(), topology);
  }

  private static String value(String[] option, Iterator<String> rest) {
    String value = option.length == 2 ? option[1] : rest.hasNext() ? rest.next() : "";
    if (value.isEmpty() || value.startsWith("--")) {
      throw new IllegalArgumentException(option[0] + " needs a value");
    }
    return value;
  }

  private static Topology topology(String name) {
    try {
      return Topology.valueOf(name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("unknown Redis topology: " + name, e);
    }
  }
}
