package io.tidemark.invalidator.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.Invalidation;
import io.tidemark.Text;
import io.tidemark.event.EventCodec;
import java.io.IOException;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.sourceforge.argparse4j.impl.Arguments;
import net.sourceforge.argparse4j.inf.Namespace;
import net.sourceforge.argparse4j.inf.Subparser;

/** How do I get rid of it? */
public final class InvalidateCommand extends AdminCommand {
  private static final Map<String, String> PRECISION =
      Map.of("atMost", "at most ", "atLeast", "at least ", "about", "about ");

  public InvalidateCommand() {
    super("invalidate", "Publishes an invalidation; exits with 2 if a region is late");
  }

  @Override
  public void configure(Subparser parser) {
    super.configure(parser);
    parser.addArgument("--tag").action(Arguments.append()).help("a tag; may be repeated");
    parser
        .addArgument("--key")
        .nargs(2)
        .metavar("CACHE", "KEY")
        .action(Arguments.append())
        .help("one entry; may be repeated");
    parser
        .addArgument("--whole-cache")
        .metavar("CACHE")
        .action(Arguments.append())
        .help("every entry of a cache; may be repeated");
    parser
        .addArgument("--everything")
        .action(Arguments.storeTrue())
        .help("every entry of every cache in the namespace");
    parser.addArgument("--reason").help("for the ledger");
    parser
        .addArgument("--file")
        .help("an event in JSON, in place of the options above; - for standard input");
    parser
        .addArgument("--wait")
        .choices("none", "applied", "purged")
        .setDefault("applied")
        .help("for every region to have got this far");
    parser.addArgument("--timeout").metavar("SECONDS").setDefault("10").help("how long to wait");
    parser
        .addArgument("--dry-run")
        .action(Arguments.storeTrue())
        .help("only count the entries in this region");
  }

  @Override
  AdminClient.Answer call(AdminClient admin, String namespace, Namespace arguments)
      throws IOException {
    Map<String, String> query = new HashMap<>();
    query.put("timeout", arguments.getString("timeout"));
    query.put("dryRun", arguments.getBoolean("dry_run").toString());
    if (!arguments.getString("wait").equals("none")) {
      query.put("wait", arguments.getString("wait"));
    }
    return admin.call(namespace + "/invalidations", query, event(arguments));
  }

  private static byte[] event(Namespace arguments) throws IOException {
    if (arguments.getString("file") != null) {
      if (arguments.getBoolean("everything")
          || Stream.of("tag", "key", "whole_cache", "reason")
              .anyMatch(name -> arguments.get(name) != null)) {
        throw new IOException(
            "--file holds the whole event, so leave out --tag, --key, --whole-cache, --everything and --reason");
      }
      return read(arguments.getString("file"));
    }
    Invalidation.Builder event = Invalidation.builder().reason(arguments.getString("reason"));
    List<String> tags = all(arguments, "tag");
    event.tags(tags);
    tags.stream()
        .filter(tag -> tag.contains(",") || !tag.equals(tag.strip()))
        .forEach(
            tag ->
                System.err.printf(
                    "%s is taken as one tag, with any commas and spaces; repeat --tag for several%n",
                    Text.quote(tag)));
    InvalidateCommand.<List<String>>all(arguments, "key")
        .forEach(key -> event.key(key.get(0), key.get(1)));
    InvalidateCommand.<String>all(arguments, "whole_cache").forEach(event::cache);
    if (arguments.getBoolean("everything")) {
      event.everything();
    }
    Invalidation built = event.build();
    built.mistake().ifPresent(System.err::println);
    return EventCodec.encode(built);
  }

  private static <T> List<T> all(Namespace arguments, String name) {
    return requireNonNullElse(arguments.<T>getList(name), List.of());
  }

  @Override
  boolean isWell(AdminClient.Answer answer) {
    return answer.status() == 200
        && answer
            .body()
            .path("redis")
            .valueStream()
            .noneMatch(redis -> redis.hasNonNull("problem"));
  }

  @Override
  void print(AdminClient.Answer answer, PrintStream out) {
    JsonNode body = answer.body();
    for (JsonNode redis : body.path("redis")) {
      out.printf(
          "Redis %s: %s%n",
          text(redis.path("name")),
          redis.hasNonNull("problem")
              ? text(redis.path("problem"))
              : "would invalidate "
                  + PRECISION.getOrDefault(redis.path("precision").asText(), "")
                  + redis.path("entries")
                  + " entries");
    }
    if (body.has("receipt")) {
      out.printf(
          "Published %s, with the receipt %s%n",
          text(body.path("id")), body.path("receipt").asText());
      body.path("problems").forEach(problem -> out.printf("  Bad target: %s%n", text(problem)));
      body.path("regions")
          .forEachEntry(
              (region, state) ->
                  out.printf("  Region %s: %s%n", Text.quote(region), state.asText()));
    }
  }
}
