package io.tidemark.redis;

import io.lettuce.core.RedisURI;
import io.lettuce.core.internal.HostAndPort;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where a Redis deployment can be reached: one or more of its nodes, with credentials. */
public record RedisAddress(List<RedisURI> seeds) {
  private static final String FORMS =
      "expected redis://[user:password@]host[:port][,host:port...][/database], rediss://... for"
          + " TLS, or redis-sentinel://host:port[,host:port...]#name, with special characters in"
          + " the password percent-encoded";

  private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+\\])(?::\\d{1,5})?";
  private static final Pattern URI =
      Pattern.compile(
          "(?i)(?:(?<scheme>rediss?(?:-sentinel)?)://)?(?<user>[^@/#?\\s]*@)?"
              + ("(?<hosts>" + HOST + "(?: *, *" + HOST + ")*)")
              + "(?<rest>(?:/\\d*)?(?:[?#][^@\\s]*)?)");
  private static final Pattern NEXT_URI = Pattern.compile("(?i)\\s*,\\s*(?=rediss?://)");

  /**
   * Reads a Redis URI. A bare {@code host:port} is taken as {@code redis://host:port}.
   *
   * @throws IllegalArgumentException with a message that never repeats {@code text}, since that may
   *     hold a password
   */
  public static RedisAddress parse(String text) {
    try {
      return new RedisAddress(
          NEXT_URI.splitAsStream(text.strip()).flatMap(uri -> seedsOf(uri).stream()).toList());
    } catch (RuntimeException e) {
      throw new IllegalArgumentException("not a Redis address: " + FORMS);
    }
  }

  /** Hosts are read here: {@code java.net.URI} misreads a list, and a name with an underscore. */
  private static List<RedisURI> seedsOf(String text) {
    Matcher uri = URI.matcher(text);
    if (!uri.matches()) {
      throw new IllegalArgumentException();
    }
    String scheme = Objects.toString(uri.group("scheme"), "redis").toLowerCase(Locale.ROOT);
    String start = scheme + "://" + Objects.toString(uri.group("user"), "");
    String hosts = uri.group("hosts").replace(" ", "");
    if (scheme.endsWith("sentinel")) {
      return List.of(RedisURI.create(start + hosts + uri.group("rest")));
    }
    return Stream.of(hosts.split(","))
        .map(HostAndPort::parse)
        .map(
            node ->
                RedisURI.builder(RedisURI.create(start + "placeholder" + uri.group("rest")))
                    .withHost(node.getHostText())
                    .withPort(node.hasPort() ? node.getPort() : RedisURI.DEFAULT_REDIS_PORT)
                    .build())
        .toList();
  }

  public int database() {
    return seeds.get(0).getDatabase();
  }

  /** The hosts and ports alone, for logs. */
  @Override
  public String toString() {
    return seeds.stream()
        .flatMap(
            seed -> (seed.getSentinels().isEmpty() ? List.of(seed) : seed.getSentinels()).stream())
        .map(node -> node.getHost() + ':' + node.getPort())
        .collect(Collectors.joining(","));
  }
}
