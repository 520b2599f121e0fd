package io.tidemark.invalidator.purge;

import com.codahale.metrics.Counter;
import io.lettuce.core.RedisException;
import io.tidemark.invalidator.purge.BucketScripts.Reply;
import io.tidemark.invalidator.purge.BucketScripts.Step;
import io.tidemark.invalidator.purge.BucketScripts.Verdict;
import io.tidemark.invalidator.purge.SetWalker.IndexSet;
import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.Frame;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.Layout;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.LogCursor;
import io.tidemark.redis.LogReader;
import io.tidemark.redis.Replies;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pass over all buckets together. A bucket that fails drops out, and the others go on. */
final class Pass {
  private static final Logger LOG = LoggerFactory.getLogger(Pass.class);

  /** Lua's numbers hold integers exactly up to 2^53. */
  private final long id = ThreadLocalRandom.current().nextLong(1, 1L << 53);

  private final LogReader log;

  private final BucketScripts scripts;
  private final SetWalker walker;
  private final Counter unlinked;
  private final Casualties casualties;
  private final Set<Bucket> active;

  private final Targets batch;

  private final Map<Bucket, Reply> latest = new HashMap<>();
  private int steps;

  private @Nullable RedisException failure;

  Pass(
      LogReader log,
      Layout layout,
      BucketScripts scripts,
      SetWalker walker,
      Counter unlinked,
      Casualties casualties) {
    this.casualties = casualties;
    this.log = log;
    this.batch = new Targets(layout);
    this.scripts = scripts;
    this.walker = walker;
    this.unlinked = unlinked;
    this.active = new LinkedHashSet<>(layout.buckets());
  }

  /**
   * Moves each bucket's mark up to what {@code goal} vouches for.
   *
   * @param head the log as it stands now; {@code goal} is an earlier sight of it
   * @return each bucket's last word, which includes its mark
   * @throws RedisException at the end, if any bucket failed
   */
  Collection<Reply> run(Head goal, Head head, Runnable betweenSteps) {
    List<Frame> oldest = log.frames(0, head.seq(), 1);
    long logStart = oldest.isEmpty() ? head.seq() : oldest.get(0).previous();
    step(bucket -> scripts.begin(bucket, id, goal.vouched(), logStart, head));

    long mark = active.stream().map(latest::get).mapToLong(Reply::mark).min().orElse(goal.seq());
    LogCursor cursor = new LogCursor(log, mark, goal.seq());
    for (List<Frame> page = cursor.next();
        !page.isEmpty() && !active.isEmpty();
        page = cursor.next()) {
      for (Frame frame : page) {
        for (TargetId target : frame.targets()) {
          batch.add(target, frame.seq());
          if (batch.isFull()) {
            detach();
            betweenSteps.run();
          }
        }
      }
      betweenSteps.run();
    }
    detach();
    if (cursor.missed() == 0) {
      step(bucket -> scripts.commit(bucket, new Step(id, steps)));
    }
    if (failure != null) {
      throw failure;
    }
    return latest.values();
  }

  private void detach() {
    if (!batch.isEmpty()) {
      step(bucket -> scripts.detach(bucket, new Step(id, steps), batch));
      steps++;
      batch.clear();
    }
  }

  /** Takes every active bucket through one step, and drains whatever the buckets list. */
  private void step(Function<Bucket, CompletableFuture<Reply>> script) {
    Set<Bucket> due = new LinkedHashSet<>(active);
    while (!due.isEmpty()) {
      Map<Bucket, CompletableFuture<Reply>> replies = new LinkedHashMap<>();
      due.forEach(bucket -> replies.put(bucket, script.apply(bucket)));
      List<IndexSet> detached = new ArrayList<>();
      replies.forEach(
          (bucket, pending) -> {
            try {
              Reply reply = Replies.await(pending);
              latest.put(bucket, reply);
              if (reply.verdict() == Verdict.SUPERSEDED) {
                active.remove(bucket);
              } else if (reply.verdict() == Verdict.OVERRUN) {
                LOG.warn(
                    "The purge fell more than maxLogSize behind. Voided the entries of {}", bucket);
                active.remove(bucket);
              } else if (reply.verdict() == Verdict.DONE) {
                due.remove(bucket);
              } else if (reply.verdict() == Verdict.BUILT_ON) {
                batch.noteBuiltOn(reply.targets());
                return;
              }
              for (TargetId target : reply.targets()) {
                detached.add(new IndexSet(bucket, target, bucket.detached(target)));
              }
            } catch (RedisException e) {
              fail(bucket, e);
            }
          });
      walker.walk(detached, this::drain).forEach(this::fail);
      due.retainAll(active);
    }
  }

  private CompletableFuture<?> drain(IndexSet set, List<byte[]> members) {
    Long seq = batch.seqOf(set.target());
    if (seq != null) {
      casualties.add(members, new Casualties.Cause(set.target(), seq));
    }
    return scripts.drain(set.bucket(), set.target(), members).thenAccept(unlinked::inc);
  }

  private void fail(Bucket bucket, RedisException cause) {
    active.remove(bucket);
    failure = cause;
  }
}
