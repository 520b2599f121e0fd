package io.tidemark.redis;

import io.lettuce.core.Limit;
import io.lettuce.core.Range;
import io.tidemark.protocol.Frame;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.LogKeys;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The log as the primary holds it. */
public record RedisLogReader(RedisLink redis, LogKeys keys) implements LogReader {
  private static final Script<List<Object>> HEAD =
      Script.returningList(RedisLogReader.class, "head.lua");

  @Override
  public @Nullable Head head() {
    return read(false);
  }

  @Override
  public @Nullable Head headWithCaches() {
    return read(true);
  }

  private @Nullable Head read(boolean withCaches) {
    List<Object> reply =
        redis.await(
            HEAD.run(redis, List.of(keys.head()), List.of(Script.number(withCaches ? 1 : 0))));
    if (reply.size() == 1) {
      return null;
    }
    return Head.decode(
        (Long) reply.get(0), reply.stream().skip(1).map(byte[].class::cast).toList());
  }

  @Override
  public List<Frame> frames(long after, long through, int limit) {
    Range<String> range = Range.create((after + 1) + "-0", through + "-0");
    return redis.await(redis.commands().xrange(keys.log(), range, Limit.from(limit))).stream()
        .map(record -> Frame.decode(record.getBody().values().iterator().next()))
        .toList();
  }
}
