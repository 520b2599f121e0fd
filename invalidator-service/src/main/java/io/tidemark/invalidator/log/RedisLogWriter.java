package io.tidemark.invalidator.log;

import static io.tidemark.redis.Script.number;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.lettuce.core.RedisException;
import io.tidemark.invalidator.source.Checkpoint;
import io.tidemark.protocol.Frame;
import io.tidemark.protocol.LogKeys;
import io.tidemark.protocol.ReservedTags;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;
import io.tidemark.redis.Script;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs {@code append.lua}. It owns its link, and looks for the primary again after any failure. */
public final class RedisLogWriter implements LogWriter {
  private static final Logger LOG = LoggerFactory.getLogger(RedisLogWriter.class);
  private static final Script<List<Object>> APPEND =
      Script.returningList(RedisLogWriter.class, "append.lua");

  /** A single primary gains nothing from more than one bucket, and each costs the purge. */
  private static final int SINGLE_PRIMARY_BUCKETS = 1;

  private static final int CLUSTER_BUCKETS = 32;
  private static final byte[] NO_LOG = {};
  private static final byte[] NEVER_MATCHES = {0};

  private final RedisLink redis;
  private final LogKeys keys;
  private final String source;
  private final LogSettings settings;
  private long newestSeq;

  /** Writes the events of {@code source}, which is one of those in {@code settings}. */
  public RedisLogWriter(RedisLink redis, LogKeys keys, String source, LogSettings settings) {
    this.redis = redis;
    this.keys = keys;
    this.source = source;
    this.settings = settings;
  }

  @Override
  public Outcome inspect() {
    return run(NEVER_MATCHES, NO_LOG, List.of(), List.of(), 0, false);
  }

  @Override
  public Outcome append(Checkpoint expected, Batch batch, long vouch) {
    byte[] next = batch.checkpoint().encode();
    return run(
        expected.encode(),
        next,
        ReservedTags.forFrame(batch.targets()),
        batch.events(),
        vouch,
        false);
  }

  @Override
  public Outcome open(@Nullable Checkpoint expected, Checkpoint start) {
    byte[] found = expected == null ? NO_LOG : expected.encode();
    return run(found, start.encode(), List.of(), List.of(), 0, true);
  }

  private Outcome run(
      byte[] expected,
      byte[] checkpoint,
      List<TargetId> targets,
      List<Long> events,
      long vouch,
      boolean opening) {
    try {
      redis.connect();
      List<byte[]> arguments =
          new ArrayList<>(
              List.of(
                  source.getBytes(US_ASCII),
                  expected,
                  checkpoint,
                  Frame.body(targets, events),
                  number(vouch),
                  number(opening ? 1 : 0),
                  number(newestSeq),
                  number(settings.maxBytes()),
                  keys.frames(redis.address().database()),
                  number(buckets()),
                  number(MICROSECONDS.convert(settings.sourceLag())),
                  String.join(" ", settings.sources()).getBytes(US_ASCII),
                  number(targets.contains(TargetId.EVERYTHING) ? 1 : 0)));
      for (TargetId target : targets) {
        if (target.isCache()) {
          arguments.add(target.bytes());
        }
      }
      return outcome(
          Replies.await(
              APPEND.run(redis, List.of(keys.head(), keys.log(), keys.sources()), arguments)));
    } catch (RedisException e) {
      redis.disconnect();
      throw e;
    }
  }

  private Outcome outcome(List<Object> reply) {
    long seq = (Long) reply.get(1);
    byte[] checkpoint = (byte[]) reply.get(3);
    newestSeq = Math.max(newestSeq, seq);
    long result = (Long) reply.get(0);
    if (result > 1) {
      LOG.warn(
          "{}. Voided everything cached for {} in Redis at {}",
          switch ((int) result) {
            case 2 -> "Events have named more than 4,096 whole caches";
            case 3 -> "sourceLag has risen";
            default -> "An event has named everything";
          },
          keys.namespace(),
          redis.address());
    }
    return new Outcome(
        result > 0,
        seq,
        (Long) reply.get(2),
        checkpoint.length == 0 ? null : Checkpoint.decode(ByteBuffer.wrap(checkpoint)));
  }

  private int buckets() {
    Integer buckets = settings.buckets();
    if (buckets != null) {
      return buckets;
    }
    return redis.isCluster() ? CLUSTER_BUCKETS : SINGLE_PRIMARY_BUCKETS;
  }
}
