package io.tidemark.invalidator.admin;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.dropwizard.servlets.tasks.Task;
import io.lettuce.core.RedisException;
import io.tidemark.Invalidation;
import io.tidemark.invalidator.inspect.Store;
import io.tidemark.invalidator.purge.Controls;
import io.tidemark.invalidator.status.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The Dropwizard tasks. Each acts on one namespace, which need not be named if it is the only one.
 */
public final class Tasks {
  private static final Logger LOG = LoggerFactory.getLogger(Tasks.class);
  private static final int DEFAULT_PAUSE_MINUTES = 15;
  private static final int MAX_PAUSE_MINUTES = 240;

  private final Map<String, Served> namespaces;

  public Tasks(Map<String, Served> namespaces) {
    this.namespaces = namespaces;
  }

  public List<Task> all() {
    return List.of(
        task(
            "invalidate",
            Tasks::invalidate,
            "tag",
            "cache",
            "key",
            "reason",
            "wait",
            "timeout",
            "dryRun",
            "kafka"),
        task("pause-purge", Tasks::pause, "redis", "minutes"),
        task(
            "resume-purge",
            (served, given) -> control(served, given, "purge resumed", Controls::resume),
            "redis"),
        task("sweep", Tasks::sweep, "redis"));
  }

  private static Reply invalidate(Served served, Parameters given) {
    Invalidation.Builder event =
        Invalidation.builder().tags(given.all("tag")).reason(given.text("reason"));
    if (given.all("key").isEmpty()) {
      given.all("cache").forEach(event::cache);
    } else {
      given.all("key").forEach(key -> event.key(given.required("cache"), key));
    }
    Invalidation built = event.build();
    return Invalidations.submit(
        served, new EventBody(built, built.mistake().stream().toList()), given);
  }

  private static Reply pause(Served served, Parameters given) {
    int minutes = given.number("minutes", MAX_PAUSE_MINUTES, DEFAULT_PAUSE_MINUTES);
    return control(
        served,
        given,
        "purge and sweep paused for " + minutes + " minutes",
        controls -> controls.pause(caller(), Duration.ofMinutes(minutes)));
  }

  private static Reply sweep(Served served, Parameters given) {
    return control(
        served,
        given,
        "sweep requested",
        controls -> {
          if (controls.currentPause() != null) {
            throw new Refusal(409, "purge and sweep are paused: run resume-purge first");
          }
          controls.requestSweep(caller());
        });
  }

  /** A Redis that fails keeps the action from no other. */
  private static Reply control(
      Served served, Parameters given, String what, Consumer<Controls> action) {
    Collection<Store> stores =
        given.text("redis") == null
            ? served.stores().values()
            : List.of(given.choice("redis", served.stores()));
    Map<String, String> outcomes = new LinkedHashMap<>();
    int status = 200;
    for (Store store : stores) {
      try {
        action.accept(store.controls());
        outcomes.put(store.name(), what);
        LOG.info("By {}, in {}/{}: {}", caller(), served.namespace(), store.name(), what);
      } catch (RedisException | Refusal e) {
        Refusal refusal = Refusal.of(e);
        outcomes.put(store.name(), String.valueOf(refusal.getMessage()));
        status = refusal.status;
      }
    }
    return new Reply(status, Map.of("redis", outcomes));
  }

  private static String caller() {
    return Exchange.current().token().name();
  }

  private Task task(
      String name, BiFunction<Served, Parameters, Reply> action, String... parameters) {
    List<String> known = Stream.concat(Stream.of("namespace"), Stream.of(parameters)).toList();
    return new Task(name, "application/json") {
      @Override
      public void execute(Map<String, List<String>> given, PrintWriter output) throws IOException {
        Reply reply = attempt(given, known, action);
        Exchange.current().response().setStatus(reply.status());
        output.println(
            Json.MAPPER
                .writer()
                .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                .writeValueAsString(reply.body()));
      }
    };
  }

  private Reply attempt(
      Map<String, List<String>> given,
      List<String> known,
      BiFunction<Served, Parameters, Reply> action) {
    try {
      Parameters parameters = Parameters.of(given, known);
      if (namespaces.size() > 1) {
        parameters.required("namespace");
      }
      return action.apply(parameters.choice("namespace", namespaces), parameters);
    } catch (RuntimeException e) {
      return Refusal.of(e).reply();
    }
  }
}
