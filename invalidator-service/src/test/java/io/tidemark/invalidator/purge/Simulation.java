package io.tidemark.invalidator.purge;

import static org.assertj.core.api.Assertions.assertThat;

import com.codahale.metrics.Counter;
import io.tidemark.Namespace;
import io.tidemark.invalidator.log.Appender;
import io.tidemark.invalidator.log.Batch;
import io.tidemark.invalidator.log.LogSettings;
import io.tidemark.invalidator.log.LogWriter;
import io.tidemark.invalidator.log.RedisLogWriter;
import io.tidemark.invalidator.log.Sample;
import io.tidemark.invalidator.purge.SimulatedSource.Topic;
import io.tidemark.invalidator.source.Checkpoint;
import io.tidemark.protocol.Frame;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.Layout;
import io.tidemark.protocol.LogKeys;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.LogReader;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.RedisLogReader;
import io.tidemark.redis.Replies;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * One schedule, on one thread. Each step is drawn at random; a step that makes several calls to
 * Redis has other steps run between them; and replies and messages are lost, repeated and
 * reordered.
 */
final class Simulation {
  static final LogKeys KEYS = new LogKeys(new Namespace("sim"));

  private static final Layout LAYOUT = new Layout(KEYS.namespace(), 1);
  private static final int STEPS = 80;

  private record Action(String name, Runnable run) {}

  /** One replica's appender for one cluster. */
  private record Reader(Appender appender, Topic topic) {
    Sample sample() {
      return new Sample(appender.newestSeq(), topic.end());
    }
  }

  /** A process dies, or never hears the reply. */
  private static final class Interruption extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final long seed;
  private final SplittableRandom random;
  private final RedisLink redis;
  private final SimulatedInstance.Shared shared;
  private final LogReader log;
  private final SimulatedSource source = new SimulatedSource();
  private final Map<String, Topic> clusters = new TreeMap<>();
  private final List<Reader> appenders = new ArrayList<>();
  private final List<SimulatedInstance> instances = new ArrayList<>();
  private final List<Action> actions = new ArrayList<>();
  private final List<Runnable> putOff = new ArrayList<>();
  private final List<String> history = new ArrayList<>();
  private long newestSeq;
  private int depth;
  private boolean calm = true;

  Simulation(long seed, RedisLink redis, SimulatedInstance.Shared shared) {
    this.seed = seed;
    this.random = new SplittableRandom(seed);
    this.redis = redis;
    this.shared = shared;
    this.log = new InterleavedReader();
  }

  /** Returns how many hits it judged. */
  int run() {
    Replies.await(redis.commands().flushall());
    for (String name : random.nextInt(3) == 0 ? List.of("a", "b") : List.of("a")) {
      clusters.put(name, new Topic());
    }
    for (int i = 0; i < 2; i++) {
      clusters.forEach(
          (name, topic) ->
              appenders.add(
                  new Reader(
                      new Appender(
                          topic.newConsumer(), new UnreliableWriter(name), count -> new Counter()),
                      topic)));
    }
    addInstance();
    addInstance();
    try {
      settle();
      chooseActions();
      calm = false;
      while (history.size() < STEPS) {
        step();
      }
      calm = true;
      addInstance();
      checkReads();
      settle();
      checkRecovered();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("seed " + seed + " failed after " + history, e);
    }
    return instances.stream().mapToInt(instance -> instance.hits).sum();
  }

  /** Each schedule has only some of the faults, or the worst of them would hide the rest. */
  private void chooseActions() {
    action(4, "write", () -> source.write(any(appenders).topic, anyTarget(), newestSeq));
    action(6, "append", () -> any(appenders).appender.step());
    action(3, "sample", this::sample);
    action(3, "catch up", this::catchUp);
    action(4, "purge", this::purge);
    action(3, "poll", () -> any(instances).poll());
    action(5, "load", () -> any(instances).load(random.nextInt(SimulatedSource.KEYS)));
    action(2, "read", () -> any(instances).read(random.nextInt(SimulatedSource.KEYS)));
    action(
        14,
        "resume",
        () -> {
          if (!putOff.isEmpty()) {
            putOff.remove(random.nextInt(putOff.size())).run();
          }
        });
    action(sometimes(2), "trim", () -> Replies.await(redis.commands().xtrim(KEYS.log(), 1)));
    action(sometimes(8), "delete records", () -> any(appenders).topic.deleteRecords());
    for (String pattern : List.of("tm1:{sim}:*", "tm1:sim:*")) {
      SimulatedFailover shard = new SimulatedFailover(redis, pattern);
      shard.replicate();
      int weight = sometimes(2);
      action(weight, "replicate " + pattern, shard::replicate);
      action(2 * weight, "promote " + pattern, shard::promoteReplica);
      action(sometimes(8), "wipe " + pattern, shard::wipe);
    }
  }

  private void step() {
    Action action = any(actions);
    history.add(">".repeat(depth) + action.name);
    depth++;
    try {
      action.run.run();
    } catch (Interruption expected) {
      history.add("(interrupted)");
    }
    depth--;
  }

  private void interleave() {
    while (!calm && depth < 3 && random.nextInt(3) == 0) {
      step();
    }
  }

  private void mayBeInterrupted() {
    if (!calm && random.nextInt(12) == 0) {
      throw new Interruption();
    }
  }

  private void sample() {
    Reader reader = any(appenders);
    Sample sample = reader.sample();
    putOff.add(() -> reader.appender.offer(sample));
  }

  /** Without this, few schedules would get as far as a purge that has something to do. */
  private void catchUp() {
    Reader reader = any(appenders);
    reader.appender.step();
    reader.appender.offer(reader.sample());
    reader.appender.step();
  }

  private void purge() {
    Head goal = log.head();
    Head head = log.head();
    if (goal != null && head != null && goal.opened() == head.opened()) {
      Runnable between =
          () -> {
            mayBeInterrupted();
            interleave();
          };
      BucketScripts scripts = new BucketScripts(redis);
      var buckets =
          new Pass(
                  log,
                  LAYOUT,
                  scripts,
                  new SetWalker(redis, 1, between),
                  new Counter(),
                  new Casualties())
              .run(goal, head, between);
      Purger.record(redis, KEYS, head, buckets);
    }
  }

  /** No more faults, until everything has been applied and purged. */
  private void settle() {
    long before = newestSeq;
    for (int round = 0; !isVouchedAfter(before); round++) {
      assertThat(round).as("rounds until the log is current").isLessThan(STEPS);
      for (Reader reader : appenders.subList(0, clusters.size())) {
        reader.appender.offer(reader.sample());
        reader.appender.step();
      }
    }
    purge();
    instances.forEach(SimulatedInstance::poll);
  }

  private boolean isVouchedAfter(long time) {
    Head head = log.head();
    return head != null && head.vouched() > time;
  }

  private void checkReads() {
    for (SimulatedInstance instance : instances) {
      instance.poll();
      for (int key = 0; key < SimulatedSource.KEYS; key++) {
        instance.read(key);
      }
    }
  }

  /** A newcomer knows none of the history, and has only the purge to rely on. */
  private void checkRecovered() {
    while (!putOff.isEmpty()) {
      putOff.remove(0).run();
    }
    addInstance();
    checkReads();
    Head head = log.head();
    assertThat(instances).allMatch(instance -> instance.applied.vouched() >= head.vouched());
  }

  private void addInstance() {
    instances.add(new SimulatedInstance(source, log, shared, putOff::add));
  }

  private TargetId anyTarget() {
    return switch (random.nextInt(8)) {
      case 0 -> SimulatedSource.CACHE;
      case 1, 2 -> SimulatedSource.key(random.nextInt(SimulatedSource.KEYS));
      default -> SimulatedSource.TAG;
    };
  }

  private void action(int weight, String name, Runnable run) {
    for (int i = 0; i < weight; i++) {
      actions.add(new Action(name, run));
    }
  }

  private int sometimes(int oneIn) {
    return random.nextInt(oneIn) == 0 ? 1 : 0;
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private final class InterleavedReader implements LogReader {
    private final LogReader real = new RedisLogReader(redis, KEYS);

    @Override
    public Head head() {
      return thenInterleave(real.head());
    }

    @Override
    public Head headWithCaches() {
      return thenInterleave(real.headWithCaches());
    }

    /** In short pages, so that a failover can come between two. */
    @Override
    public List<Frame> frames(long after, long through, int limit) {
      return thenInterleave(real.frames(after, through, Math.min(limit, 4)));
    }

    private <T> T thenInterleave(T reply) {
      interleave();
      return reply;
    }
  }

  private final class UnreliableWriter implements LogWriter {
    private final LogWriter real;

    UnreliableWriter(String cluster) {
      real =
          new RedisLogWriter(
              redis,
              KEYS,
              cluster,
              new LogSettings(List.copyOf(clusters.keySet()), Duration.ZERO, 1, 1 << 20));
    }

    @Override
    public Outcome inspect() {
      return call(real::inspect);
    }

    @Override
    public Outcome append(Checkpoint expected, Batch batch, long vouch) {
      return call(() -> real.append(expected, batch, vouch));
    }

    @Override
    public Outcome open(Checkpoint expected, Checkpoint start) {
      return call(() -> real.open(expected, start));
    }

    private Outcome call(Supplier<Outcome> script) {
      mayBeInterrupted();
      Outcome outcome = script.get();
      if (outcome.written()) {
        newestSeq = Math.max(newestSeq, outcome.seq());
        Frame frame =
            new RedisLogReader(redis, KEYS).frames(outcome.seq() - 1, outcome.seq(), 1).get(0);
        instances.forEach(instance -> deliver(frame, instance));
      }
      mayBeInterrupted();
      return outcome;
    }

    /** At once, later, both, or never. */
    private void deliver(Frame frame, SimulatedInstance instance) {
      if (random.nextInt(3) > 0) {
        instance.hear(frame);
      }
      if (!calm && random.nextInt(8) == 0) {
        putOff.add(() -> instance.hear(frame));
      }
    }
  }
}
