package io.tidemark.client.store;

import static io.tidemark.redis.Script.number;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ValueListOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.BucketState;
import io.tidemark.protocol.LogKeys;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Script;
import java.util.ArrayList;
import java.util.Collections;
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

  private record Storing(Write write, Leases.Lease lease, AtomicInteger refused) {}

  private static final Script<List<Object>> STORE =
      Script.returningList(SharedStore.class, "store.lua");

  private final RedisLink redis;
  private final byte[] landedChannel;
  private final Lane<Cell> fetches;
  private final Lane<Storing> stores;

  public SharedStore(RedisLink redis, Buckets buckets, LogKeys keys) {
    this.redis = redis;
    this.landedChannel = keys.landed(redis.address().database());
    this.fetches =
        new Lane<>(redis, buckets, new Buckets.Command<>(Cell::key, cell -> 1, this::fetch));
    this.stores =
        new Lane<>(
            redis,
            buckets,
            new Buckets.Command<>(
                item -> item.write.key, item -> item.write.weight(), this::store));
  }

  /** Frees the callers of commands that have been lost. Call it rarely enough for any timeout. */
  public void rescue() {
    fetches.rescue();
    stores.rescue();
  }

  /** One MGET for each bucket, so that entries come with the state that they were found under. */
  public CompletableFuture<Void> fetch(List<Cell> cells) {
    return fetches.send(cells);
  }

  private CompletableFuture<Void> fetch(Bucket bucket, List<Cell> cells) {
    CommandArgs<byte[], byte[]> keys =
        new CommandArgs<>(ByteArrayCodec.INSTANCE).addKey(bucket.state());
    cells.forEach(cell -> keys.addKey(bucket.entry(cell.key())));
    // Lettuce's own mget would work out every key's slot, and wrap every value.
    return redis
        .commands()
        .dispatch(CommandType.MGET, new ValueListOutput<>(ByteArrayCodec.INSTANCE), keys)
        .toCompletableFuture()
        .thenAccept(
            values -> {
              if (values.get(0) != null) {
                BucketState state = BucketState.decode(values.get(0));
                for (int i = 0; i < cells.size(); i++) {
                  cells.get(i).saw(values.get(i + 1), state);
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
    List<Storing> items = new ArrayList<>(writes.size());
    writes.forEach(write -> items.add(new Storing(write, lease, refused)));
    return stores.send(items).thenApply(done -> refused.get());
  }

  private CompletableFuture<Void> store(Bucket bucket, List<Storing> items) {
    List<byte[]> keys = new ArrayList<>(List.of(bucket.state()));
    List<byte[]> arguments = new ArrayList<>(List.of(landedChannel));
    items.forEach(item -> keys.add(bucket.lease(item.write.key)));
    for (Storing item : items) {
      Write write = item.write;
      keys.add(bucket.entry(write.key));
      write.indexed.forEach(target -> keys.add(bucket.index(target)));
      Collections.addAll(
          arguments,
          item.lease.owner(),
          write.entry,
          number(write.ttlMillis),
          number(write.indexed.size()));
    }
    return STORE
        .run(redis, keys, arguments)
        .thenAccept(
            refused -> {
              refused.forEach(
                  place -> items.get(((Long) place).intValue() - 1).refused.incrementAndGet());
              items.forEach(item -> item.lease.released(item.write.key));
            });
  }
}
