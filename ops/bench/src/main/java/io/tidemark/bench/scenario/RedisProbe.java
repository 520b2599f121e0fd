package io.tidemark.bench.scenario;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Looks inside a contender's Redis without going through the contender. */
final class RedisProbe implements AutoCloseable {
  /** Quicker commands go unlogged, so that the log itself costs the purge nothing. */
  private static final long SLOW_MICROS = 500;

  private static final int SLOWLOG_LENGTH = 100_000;

  record Command(String name, double millis) {}

  private final RedisClient client;
  private final RedisCommands<String, String> redis;

  RedisProbe(String uri) {
    client = RedisClient.create(uri);
    redis = client.connect().sync();
    redis.configSet(
        Map.of(
            "slowlog-log-slower-than", "" + SLOW_MICROS, "slowlog-max-len", "" + SLOWLOG_LENGTH));
  }

  long keyCount() {
    return redis.dbsize();
  }

  /** A number from {@code INFO}. */
  long info(String field) {
    return redis
        .info()
        .lines()
        .filter(line -> line.startsWith(field + ":"))
        .mapToLong(line -> Long.parseLong(line.substring(field.length() + 1)))
        .findFirst()
        .orElseThrow();
  }

  void ping() {
    redis.ping();
  }

  void flush() {
    redis.flushall();
  }

  /** Only for a Redis that is nearly empty. */
  List<String> keysContaining(String text) {
    return redis.keys("*" + text + "*");
  }

  void resetSlowLog() {
    redis.slowlogReset();
  }

  List<Command> slowCommands() {
    return redis.slowlogGet(SLOWLOG_LENGTH).stream()
        .map(entry -> parse((List<?>) entry))
        .filter(command -> !command.name.startsWith("SLOWLOG")) // The reset logs itself.
        .toList();
  }

  /** The slowest command since the reset, or the log's threshold if none reached it. */
  Command slowestCommand() {
    return slowCommands().stream()
        .max(Comparator.comparingDouble(Command::millis))
        .orElse(new Command("none logged", SLOW_MICROS / 1e3));
  }

  /** An entry starts with its id, its time, its microseconds and its arguments. */
  private static Command parse(List<?> entry) {
    List<?> words = (List<?>) entry.get(3);
    String name = words.get(0).toString();
    if (name.equals("EVALSHA")) {
      name += " " + words.get(1) + " with " + words.get(2) + " keys";
    }
    return new Command(name, (Long) entry.get(2) / 1e3);
  }

  @Override
  public void close() {
    client.shutdown();
  }
}
