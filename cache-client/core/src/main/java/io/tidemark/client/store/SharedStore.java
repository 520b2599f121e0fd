package io.tidemark.client.store;

import static io.tidemark.redis.Script.number;

import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.BucketState;
import io.tidemark.protocol.LogKeys;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Reads and writes entries in Redis. Its futures never fail, and complete on an I/O thread. */
public final class SharedStore {
  /**
   * An entry on its way to Redis.
   *
   * @param indexed the targets whose indexes must list it
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Write(TargetId key, List<TargetId> indexed, byte[] entry, long ttlMillis) {
    private int weight() {
      return 3 + indexed.size() + entry.length / 2048;
    }
  }

  private static final Script<Long> STORE = Script.returningNumber(SharedStore.class, "store.lua");

  private final RedisLink redis;
  private final Buckets buckets;
  private final byte[] landedChannel;

  public SharedStore(RedisLink redis, Buckets buckets, LogKeys keys) {
    this.redis = redis;
    this.buckets = buckets;
    this.landedChannel = keys.landed(redis.address().database());
  }

  /** One MGET for each bucket, so that entries come with the state that they were found under. */
  public CompletableFuture<Void> fetch(List<Cell> cells) {
    return buckets.send(cells, Cell::key, cell -> 1, this::fetch);
  }

  private CompletableFuture<?> fetch(Bucket bucket, List<Cell> cells) {
    byte[][] keys = new byte[cells.size() + 1][];
    keys[0] = bucket.state();
    for (int i = 0; i < cells.size(); i++) {
      keys[i + 1] = bucket.entry(cells.get(i).key());
    }
    return redis
        .commands()
        .mget(keys)
        .toCompletableFuture()
        .thenAccept(
            values -> {
              if (values.get(0).hasValue()) {
                BucketState state = BucketState.decode(values.get(0).getValue());
                for (int i = 0; i < cells.size(); i++) {
                  cells.get(i).saw(values.get(i + 1).getValueOrElse(null), state);
                }
              }
            });
  }

  /**
   * Writes the entries, and gives up {@code lease} on each in the same step.
   *
   * @return how many were refused, because the purge had already passed them
   */
  public CompletableFuture<Integer> store(List<Write> writes, Leases.Lease lease) {
    AtomicInteger refused = new AtomicInteger();
    return buckets
        .send(
            writes,
            Write::key,
            Write::weight,
            (bucket, some) ->
                store(bucket, some, lease)
                    .thenAccept(
                        stored -> {
                          refused.addAndGet(some.size() - stored.intValue());
                          some.forEach(write -> lease.released(write.key));
                        }))
        .thenApply(done -> refused.get());
  }

  private CompletableFuture<Long> store(Bucket bucket, List<Write> writes, Leases.Lease lease) {
    List<byte[]> keys = new ArrayList<>(List.of(bucket.state()));
    List<byte[]> arguments = new ArrayList<>(List.of(lease.owner(), landedChannel));
    for (Write write : writes) {
      keys.add(bucket.entry(write.key));
      keys.add(bucket.lease(write.key));
      write.indexed.forEach(target -> keys.add(bucket.index(target)));
      arguments.add(write.entry);
      arguments.add(number(write.ttlMillis));
      arguments.add(number(write.indexed.size()));
    }
    return STORE.run(redis, keys, arguments);
  }
}
