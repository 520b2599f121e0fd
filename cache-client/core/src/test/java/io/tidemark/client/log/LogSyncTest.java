package io.tidemark.client.log;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.Namespace;
import io.tidemark.Receipt;
import io.tidemark.Target;
import io.tidemark.protocol.Frame;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.LogReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The follower's decisions, in orderings that are hard to get from real servers. */
class LogSyncTest {
  private static final Namespace SHOP = new Namespace("shop");
  private static final TargetId TAG = TargetId.of(new Target.Tag("tag"));
  private static final TargetId OTHER = TargetId.of(new Target.Tag("other"));
  private static final TargetId CACHE = TargetId.of(new Target.Cache("cache"));

  private final List<Frame> stream = new ArrayList<>();
  private final Map<TargetId, Long> caches = new HashMap<>();
  private final AppliedLog applied = new AppliedLog();
  private final LogSync sync =
      new LogSync(SHOP, new Log(), applied, Duration.ofSeconds(15), () -> this.now);
  private long now;
  private long sourceLag;
  private Runnable afterEachPage = () -> {};

  @BeforeEach
  void follow() {
    stream.add(new Frame(100, 100, 0, 100, sourceLag, List.of(), List.of()));
    append(110, 100);
    poll();
    sync.hear(append(120, 110));
    poll();
  }

  @Test
  void framesAfterAGapAreObeyedButNotVouchedForUntilTheGapIsReplayed() {
    Stamped tagged = value(TAG);
    Stamped other = value(OTHER);
    append(130, 120, TAG);

    assertThat(sync.hear(append(140, 130, OTHER))).isFalse();
    assertThat(applied.spares(other)).isFalse();
    assertThat(applied.vouched()).isEqualTo(110);

    poll();
    assertThat(applied.spares(tagged)).isFalse();
    assertThat(applied.vouched()).isEqualTo(130);
    assertThat(sync.hear(append(150, 140))).isTrue();
    assertThat(applied.vouched()).isEqualTo(140);
  }

  @Test
  void valueThatUnrelatedFramesHaveSparedStillFallsToEachKindOfChange() {
    List<Runnable> changes =
        List.of(
            () -> hearNext(TAG),
            () -> hearNext(CACHE),
            () -> applied.anticipate(List.of(TAG), now++),
            applied::voidEverything);
    for (Runnable change : changes) {
      Stamped value = new Stamped(List.of(TAG, CACHE), applied.position(), 0, now);
      for (int i = 0; i < 3; i++) {
        hearNext(OTHER);
        assertThat(applied.spares(value)).isTrue();
      }
      change.run();
      hearNext(OTHER);

      assertThat(applied.spares(value)).isFalse();
      assertThat(applied.spares(value)).as("and stays rejected").isFalse();
    }
  }

  @Test
  void valueFallsToAnyOneOfItsTargetsHoweverManyItHas() {
    for (int count = 1; count <= 8; count++) {
      List<TargetId> targets =
          IntStream.range(0, count).mapToObj(i -> TargetId.of(new Target.Tag("tag" + i))).toList();
      for (TargetId target : targets) {
        Stamped value = new Stamped(targets, applied.position(), 0, now);
        assertThat(applied.spares(value)).isTrue();

        hearNext(target);

        assertThat(applied.spares(value)).as("%s of %d", target, count).isFalse();
      }
    }
  }

  @Test
  void otherPrimarysLogIsReplayedFromVouchedNotFromOurPosition() {
    Stamped tagged = value(TAG);
    sync.hear(append(140, 110));
    stream.remove(stream.size() - 1);
    append(130, 110, TAG);
    append(150, 145);

    poll();
    assertThat(applied.spares(tagged)).isFalse();
  }

  @Test
  void trimmedFramesRaiseTheHorizonWhichAMarkCanReach() {
    Stamped inL1 = value(OTHER);
    append(130, 120, TAG);
    append(140, 130);
    stream.removeIf(frame -> frame.seq() <= 130);

    poll();
    assertThat(applied.spares(inL1)).isFalse();
    assertThat(applied.spares(new Stamped(List.of(OTHER), 120, 130, 0))).isTrue();
  }

  @Test
  void markDoesNotExcuseAWholeCacheInvalidationThatWasTrimmed() {
    append(130, 120, CACHE);
    append(140, 130);
    stream.removeIf(frame -> frame.seq() <= 130);

    poll();
    assertThat(applied.spares(new Stamped(List.of(CACHE), 120, 130, 0))).isFalse();
  }

  @Test
  void failoverBetweenTwoPagesOfAReplayCountsAsAGap() {
    Stamped tagged = value(TAG);
    for (long seq = 1000; seq < 1200; seq++) {
      append(seq, 120, seq == 1150 ? TAG : OTHER);
    }
    afterEachPage = () -> stream.removeIf(frame -> frame.seq() > 1140);

    poll();
    assertThat(applied.spares(tagged)).isFalse();
  }

  @Test
  void vouchAgesWhileTheLogsClockStandsStill() {
    now += SECONDS.toNanos(14);
    poll();
    assertThat(sync.isBlind(now)).isFalse();

    now += SECONDS.toNanos(1);
    poll();
    assertThat(sync.isBlind(now)).isTrue();
  }

  @Test
  void primaryWhoseClockIsBehindOurStampsVoidsThem() {
    Stamped stampedInItsFuture = value(TAG);
    stream.remove(stream.size() - 1);

    poll();
    assertThat(applied.spares(stampedInItsFuture)).isFalse();
  }

  @Test
  void unknownReceiptNeedsAVouchForATimeAfterTheCall() {
    CompletableFuture<Boolean> done =
        applied.receipts().whenApplied(new Receipt(SHOP, 0, 0, 42), now++);
    poll();
    sync.hear(append(130, 120));
    assertThat(done).isNotDone();

    sync.hear(append(140, 130));
    assertThat(done).isCompletedWithValue(true);
  }

  @Test
  void receiptIsSatisfiedByItsOwnFrameWithoutAVouch() {
    CompletableFuture<Boolean> done =
        applied.receipts().whenApplied(new Receipt(SHOP, 0, 0, 42), now);
    sync.hear(new Frame(130, 120, 110, 100, sourceLag, List.of(OTHER), List.of(43L)));
    assertThat(done).isNotDone();

    sync.hear(new Frame(140, 130, 110, 100, sourceLag, List.of(TAG), List.of(42L)));
    assertThat(done).isCompletedWithValue(true);
  }

  @Test
  void replicasWindowClosesOnTimeWhileTheLogStandsStill() {
    sourceLag = 1000;
    sync.hear(append(2000, 120, TAG));
    poll();
    Stamped inside = fromReplica();
    now += 999_000;
    assertThat(sync.tolerates(inside, now)).isTrue();

    now += 1_000;

    assertThat(sync.tolerates(inside, now)).isFalse();
    assertThat(sync.tolerates(fromReplica(), now)).as("or every read would load").isTrue();
  }

  @Test
  void awaitThatBeganBeforeItsFrameStillEndsThatFramesWindow() {
    sourceLag = 100_000;
    sync.hear(append(200_000, 120));
    CompletableFuture<Boolean> done =
        applied.receipts().whenVisible(new Receipt(SHOP, 0, 0, 42), now++);
    poll();
    sync.hear(new Frame(250_000, 200_000, 120, 100, sourceLag, List.of(TAG), List.of(42L)));
    Stamped oldRow = fromReplica();
    assertThat(sync.tolerates(oldRow, now)).isTrue();

    sync.hear(new Frame(300_001, 250_000, 120, 100, sourceLag, List.of(), List.of()));

    assertThat(done).isCompletedWithValue(true);
    assertThat(sync.tolerates(oldRow, now)).isFalse();
  }

  @Test
  void eventThatHasArrivedNeedsNoVouchToOutlastTheLag() {
    sourceLag = 50_000;
    CompletableFuture<Boolean> done =
        applied.receipts().whenVisible(new Receipt(SHOP, 0, 0, 42), now);
    sync.hear(new Frame(130, 120, 110, 100, sourceLag, List.of(TAG), List.of(42L)));
    sync.hear(new Frame(30_130, 130, 110, 100, sourceLag, List.of(), List.of()));
    assertThat(done).isNotDone();

    sync.hear(new Frame(50_130, 30_130, 110, 100, sourceLag, List.of(), List.of()));

    assertThat(done).isCompletedWithValue(true);
  }

  @Test
  void replaysDoNotGrowWhileVouchedStandsStill() {
    AtomicInteger pages = new AtomicInteger();
    afterEachPage = pages::incrementAndGet;
    for (long seq = 1000; seq < 2000; seq++) {
      append(seq, 110, OTHER);
      if (seq % 10 == 0) {
        poll();
      }
    }
    assertThat(pages).hasValue(100);
  }

  private Stamped value(TargetId target) {
    Stamped value = new Stamped(List.of(target), applied.position(), 0, now);
    assertThat(applied.spares(value)).isTrue();
    return value;
  }

  private Stamped fromReplica() {
    Age asked = new Age(applied.position(), now);
    return new Stamped(List.of(TAG), sync.setBack(asked), asked, 0);
  }

  private void hearNext(TargetId target) {
    sync.hear(append(applied.position() + 10, applied.position(), target));
  }

  private void poll() {
    sync.poll(false, () -> {});
  }

  private Frame append(long seq, long vouched, TargetId... targets) {
    long previous = stream.get(stream.size() - 1).seq();
    Frame frame = new Frame(seq, previous, vouched, 100, sourceLag, List.of(targets), List.of());
    frame.targets().stream().filter(TargetId::isCache).forEach(cache -> caches.put(cache, seq));
    stream.add(frame);
    return frame;
  }

  private final class Log implements LogReader {
    @Override
    public Head head() {
      Frame last = stream.get(stream.size() - 1);
      return new Head(
          last.seq(), last.seq(), last.vouched(), 100, sourceLag, 1, 0, true, 0, 0, caches);
    }

    @Override
    public Head headWithCaches() {
      return head();
    }

    @Override
    public List<Frame> frames(long after, long through, int limit) {
      List<Frame> page =
          stream.stream()
              .filter(frame -> frame.seq() > after && frame.seq() <= through)
              .limit(limit)
              .toList();
      afterEachPage.run();
      return page;
    }
  }
}
