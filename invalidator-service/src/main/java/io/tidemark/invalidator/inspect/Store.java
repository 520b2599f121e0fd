package io.tidemark.invalidator.inspect;

import io.lettuce.core.RedisException;
import io.tidemark.invalidator.purge.Casualties;
import io.tidemark.invalidator.purge.Controls;
import io.tidemark.invalidator.status.LogMonitor;
import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.Layout;
import io.tidemark.protocol.LogKeys;
import io.tidemark.redis.LogReader;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.RedisLogReader;
import io.tidemark.redis.Replies;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One namespace in one of this region's Redis deployments. The monitor keeps the link connected.
 */
public record Store(RedisLink redis, LogKeys keys, LogMonitor monitor, Casualties casualties) {
  public String name() {
    return monitor.name();
  }

  public Controls controls() {
    return new Controls(redis, keys);
  }

  LogReader log() {
    return new RedisLogReader(redis, keys);
  }

  Head head() {
    Head head = log().headWithCaches();
    if (head == null) {
      throw new RedisException("the log is not open yet");
    }
    return head;
  }

  Layout layout() {
    return new Layout(keys.namespace(), head().buckets());
  }

  /** Those of a bucket's index members whose entry has not expired or been evicted. */
  List<byte[]> existing(Bucket bucket, List<byte[]> members) {
    var replies =
        members.stream().map(member -> redis.commands().exists(bucket.entry(member))).toList();
    return IntStream.range(0, members.size())
        .filter(i -> Replies.await(replies.get(i)) > 0)
        .mapToObj(members::get)
        .toList();
  }
}
