package io.tidemark.invalidator.purge;

import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;
import java.util.Set;
import java.util.TreeSet;

/**
 * A deployment's memory, over all its primaries.
 *
 * @param maxBytes 0 if there is no limit
 * @param fullest the largest share of its {@code maxmemory} that a primary uses
 * @param evictionPolicy several, with commas, if the primaries differ
 */
public record Memory(long usedBytes, long maxBytes, double fullest, String evictionPolicy) {
  public static Memory of(RedisLink redis) {
    var replies = redis.primaries().stream().map(primary -> primary.info("memory")).toList();
    long used = 0;
    long max = 0;
    double fullest = 0;
    Set<String> policies = new TreeSet<>();
    for (var reply : replies) {
      String info = Replies.await(reply);
      long own = Long.parseLong(field(info, "used_memory", "0"));
      long limit = Long.parseLong(field(info, "maxmemory", "0"));
      used += own;
      max += limit;
      fullest = Math.max(fullest, limit == 0 ? 0 : own / (double) limit);
      policies.add(field(info, "maxmemory_policy", "unknown"));
    }
    return new Memory(used, max, fullest, String.join(",", policies));
  }

  private static String field(String info, String name, String otherwise) {
    return info.lines()
        .filter(line -> line.startsWith(name + ':'))
        .map(line -> line.substring(name.length() + 1))
        .findFirst()
        .orElse(otherwise);
  }
}
