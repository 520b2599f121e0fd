package io.tidemark.client.store;

import static io.tidemark.redis.Script.number;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.LogKeys;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Script;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Leases on loading keys, so that a region loads each once. A lease only saves work: correctness
 * never rests on it, and where Redis cannot grant one the caller loads without.
 */
public final class Leases {
  /** How long the lease of an instance that has died holds up the others. */
  private static final Duration TERM = Duration.ofSeconds(3);

  private static final Script<List<Object>> ACQUIRE =
      Script.returningList(Leases.class, "acquire.lua");
  private static final Script<Long> RENEW = Script.returningNumber(Leases.class, "renew.lua");

  private record Claim(Lease lease, Cell cell) {}

  private final RedisLink redis;
  private final Lane<Claim> claims;
  private final Buckets buckets;
  private final Timers timers;
  private final byte[] landedChannel;
  private final String instance = Long.toHexString(new SecureRandom().nextLong());
  private final AtomicLong serial = new AtomicLong();
  private final Set<Lease> open = ConcurrentHashMap.newKeySet();
  private final Map<TargetId, CompletableFuture<Boolean>> wakeUps = new ConcurrentHashMap<>();

  public Leases(RedisLink redis, Buckets buckets, Timers timers, LogKeys keys) {
    this.redis = redis;
    this.buckets = buckets;
    this.timers = timers;
    this.claims =
        new Lane<>(
            redis,
            buckets,
            new Buckets.Command<>(claim -> claim.cell.key(), claim -> 4, this::acquire));
    this.landedChannel = keys.landed(redis.address().database());
    timers.repeat(TERM.toNanos() / 4, this::renewAll);
  }

  /** See {@link SharedStore#rescue}. */
  public void rescue() {
    claims.rescue();
  }

  public Lease newLease() {
    return new Lease();
  }

  /** Takes a message from the channel on which holders say that they are done with a key. */
  public void landed(byte[] key) {
    wake(TargetId.wrap(key));
  }

  private void wake(TargetId key) {
    CompletableFuture<Boolean> wakeUp = wakeUps.remove(key);
    if (wakeUp != null) {
      wakeUp.complete(true);
    }
  }

  public CompletableFuture<Void> releaseAll() {
    return CompletableFuture.allOf(
        open.stream().map(Lease::close).toArray(CompletableFuture[]::new));
  }

  private CompletableFuture<Void> acquire(Bucket bucket, List<Claim> claims) {
    List<byte[]> keys = new ArrayList<>(List.of(bucket.state()));
    List<byte[]> arguments = new ArrayList<>(List.of(number(TERM.toMillis())));
    claims.forEach(claim -> keys.add(bucket.entry(claim.cell.key())));
    for (Claim claim : claims) {
      keys.add(bucket.lease(claim.cell.key()));
      Collections.addAll(arguments, claim.lease.owner, claim.cell.seen);
    }
    return ACQUIRE
        .run(redis, keys, arguments)
        .thenAccept(
            reply -> {
              for (int i = 0; i < reply.size() / 2; i++) {
                Cell cell = claims.get(i).cell;
                cell.claimed((Long) reply.get(2 * i), (Long) reply.get(2 * i + 1) == 1);
                if (cell.isLeasedElsewhere()) {
                  claims.get(i).lease.released(cell.key());
                }
              }
            });
  }

  private boolean renewAll() {
    open.forEach(Lease::renew);
    return true;
  }

  /** One caller's claim on any number of keys, renewed until it is closed. */
  public final class Lease {
    private final byte[] owner =
        (instance + ':' + serial.incrementAndGet() + ':').getBytes(US_ASCII);

    /** Added before we ask, since a lease whose reply is lost may be ours all the same. */
    private final Set<TargetId> held = ConcurrentHashMap.newKeySet(2);

    private final Map<TargetId, CompletableFuture<Boolean>> listening = new ConcurrentHashMap<>(2);
    private volatile CompletableFuture<Void> acquiring = CompletableFuture.allOf();
    private boolean young = true;

    private Lease() {}

    byte[] owner() {
      return owner;
    }

    /** Fills in each cell: whether another instance has its lease, and whether its entry is new. */
    public CompletableFuture<Void> acquire(List<Cell> cells) {
      open.add(this);
      List<Claim> wanted = new ArrayList<>(cells.size());
      for (Cell cell : cells) {
        wanted.add(new Claim(this, cell));
        cell.forgetClaim();
        held.add(cell.key());
        // Listen first: the holder's message can overtake our reply.
        listening.put(
            cell.key(), wakeUps.computeIfAbsent(cell.key(), key -> new CompletableFuture<>()));
      }
      CompletableFuture<Void> reply = claims.send(wanted);
      acquiring = reply;
      return reply;
    }

    /**
     * Waits for other instances' leases on these cells.
     *
     * @return true when their holders have given them all up; false when one may have expired, or
     *     {@code maxNanos} have passed
     */
    public CompletableFuture<Boolean> whenGivenUp(List<Cell> cells, long maxNanos) {
      CompletableFuture<Boolean> woken =
          CompletableFuture.allOf(
                  cells.stream()
                      .map(cell -> listening.getOrDefault(cell.key(), new CompletableFuture<>()))
                      .toArray(CompletableFuture[]::new))
              .thenApply(all -> true);
      long expiry = cells.stream().mapToLong(cell -> cell.heldElsewhere).min().orElse(0);
      timers.unless(
          woken, Math.min(MILLISECONDS.toNanos(expiry), maxNanos), () -> woken.complete(false));
      return woken;
    }

    /** Gives up whichever of these keys we hold. */
    public CompletableFuture<Void> release(Collection<TargetId> keys) {
      return held.isEmpty()
          ? CompletableFuture.allOf()
          : extend(keys.stream().filter(held::remove).toList(), Duration.ZERO);
    }

    void released(TargetId key) {
      held.remove(key);
    }

    public CompletableFuture<Void> close() {
      open.remove(this);
      // Anyone else here who listens for these keys looks again, and listens anew.
      listening.keySet().forEach(Leases.this::wake);
      // A claim may still be queued, and a release that overtook it would leave a lease behind.
      return acquiring.thenCompose(answered -> release(held));
    }

    /** Most loads are over before their second round, and are never renewed. */
    private void renew() {
      if (!young) {
        var unused = extend(List.copyOf(held), TERM);
      }
      young = false;
    }

    private CompletableFuture<Void> extend(List<TargetId> keys, Duration term) {
      List<byte[]> arguments = List.of(owner, number(term.toMillis()), landedChannel);
      return buckets.send(
          keys,
          new Buckets.Command<>(
              key -> key,
              key -> 2,
              (bucket, some) ->
                  RENEW
                      .run(redis, some.stream().map(bucket::lease).toList(), arguments)
                      .thenAccept(done -> {})));
    }
  }
}
