package io.tidemark.invalidator.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.dropwizard.core.cli.Cli;
import io.dropwizard.core.cli.Command;
import io.dropwizard.core.setup.Bootstrap;
import io.tidemark.Text;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import net.sourceforge.argparse4j.impl.Arguments;
import net.sourceforge.argparse4j.inf.Namespace;
import net.sourceforge.argparse4j.inf.Subparser;

/** What the commands share: where to call, as whom, and how to end. */
abstract class AdminCommand extends Command {
  /** The command worked, and what it found is not well. A failure exits with 1. */
  private static final int NOT_WELL = 2;

  AdminCommand(String name, String description) {
    super(name, description);
  }

  /** Calls the API, under the path of the namespace. */
  abstract AdminClient.Answer call(AdminClient admin, String namespace, Namespace arguments)
      throws IOException;

  abstract void print(AdminClient.Answer answer, PrintStream out);

  boolean isWell(AdminClient.Answer answer) {
    return true;
  }

  @Override
  public void configure(Subparser parser) {
    parser
        .addArgument("--url")
        .help("the admin connector; default: TIDEMARK_ADMIN_URL, or http://127.0.0.1:8081");
    parser
        .addArgument("--token-file")
        .metavar("FILE")
        .help("holds the token's secret; default: TIDEMARK_TOKEN");
    parser.addArgument("--namespace").help("needed if the invalidator serves several");
    parser
        .addArgument("--json")
        .action(Arguments.storeTrue())
        .help("print the API's answer as it is");
  }

  @Override
  public final void run(Bootstrap<?> bootstrap, Namespace arguments) throws IOException {
    // Such a tag would be published, and would match nothing.
    if (arguments.toString().indexOf('\uFFFD') >= 0) {
      throw new IOException("an argument is not text in this locale; set LC_ALL=C.UTF-8");
    }
    String file = arguments.getString("token_file");
    AdminClient admin =
        new AdminClient(
            Objects.toString(
                arguments.getString("url"),
                System.getenv().getOrDefault("TIDEMARK_ADMIN_URL", "http://127.0.0.1:8081")),
            file == null
                ? System.getenv().getOrDefault("TIDEMARK_TOKEN", "")
                : new String(read(file), UTF_8));
    AdminClient.Answer answer =
        call(admin, "/namespaces/" + namespace(admin, arguments), arguments);
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    if (arguments.getBoolean("json")) {
      out.println(answer.body().toPrettyString());
    } else {
      print(answer, out);
    }
    if (!isWell(answer)) {
      System.exit(NOT_WELL);
    }
  }

  @Override
  public final void onError(Cli cli, Namespace arguments, Throwable failure) {
    cli.getStdErr().println(failure.getMessage());
  }

  /** A file, or standard input for a dash. */
  static byte[] read(String file) throws IOException {
    try (InputStream in = file.equals("-") ? System.in : new FileInputStream(file)) {
      return in.readNBytes(8 << 20); // More than the API takes.
    }
  }

  /** Users' text, which must not reach a terminal as control codes. */
  static String text(JsonNode node) {
    return Text.quote(node.asText(), 300);
  }

  static String list(JsonNode texts) {
    return texts.valueStream().map(AdminCommand::text).collect(joining(", "));
  }

  static String time(JsonNode millis) {
    return millis.asDouble() < 1000
        ? String.format(Locale.ROOT, "%.0f ms", millis.asDouble())
        : String.format(Locale.ROOT, "%.1f s", millis.asDouble() / 1000);
  }

  private static String namespace(AdminClient admin, Namespace arguments) throws IOException {
    String given = arguments.getString("namespace");
    if (given != null) {
      return new io.tidemark.Namespace(given.strip()).name();
    }
    JsonNode served = admin.call("/namespaces", Map.of(), null).body().path("namespaces");
    if (served.size() != 1) {
      throw new IOException("choose one of " + list(served) + " with --namespace");
    }
    return served.get(0).asText();
  }
}
