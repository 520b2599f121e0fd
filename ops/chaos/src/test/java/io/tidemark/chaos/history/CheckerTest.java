package io.tidemark.chaos.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.chaos.history.History.Note;
import io.tidemark.chaos.history.History.Pause;
import io.tidemark.chaos.history.Journal.Await;
import io.tidemark.chaos.history.Journal.Claim;
import io.tidemark.chaos.history.Journal.Failure;
import io.tidemark.chaos.history.Journal.Reads;
import io.tidemark.chaos.history.Journal.Served;
import io.tidemark.chaos.history.Violation.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Times are in milliseconds. Each history starts with v1 of the row, acknowledged at 110. */
class CheckerTest {
  private static final int ROW = 7;

  private final List<Write> writes = new ArrayList<>(List.of(write(1, 100, 110)));
  private final List<Reads> reads = new ArrayList<>();
  private final List<Await> awaits = new ArrayList<>();
  private final List<Claim> claims = new ArrayList<>();
  private final List<Failure> failures = new ArrayList<>();
  private final List<Span> slowReads = new ArrayList<>();
  private final Map<Integer, Long> loads = new HashMap<>();
  private final List<Pause> pauses = new ArrayList<>();
  private Duration sourceLag = Duration.ZERO;

  @Test
  void theAuditMustSeeEveryWrite() {
    reads.add(new Reads(ROW, 1, 1, ms(201), ms(200), true));
    assertThat(broken()).isEmpty();
    reads.add(new Reads(ROW, 0, 1, ms(201), ms(200), true));
    assertThat(broken()).containsExactly(Rule.G1);
  }

  @Test
  void anInstanceIsHeldToWhatItsHealthSays() {
    claims.add(new Claim(ms(150), ms(105)));
    claims.add(new Claim(ms(300), ms(120)));
    assertThat(brokenByRead(0, 299)).isEmpty();
    assertThat(brokenByRead(0, 301)).containsExactly(Rule.G2);
    assertThat(brokenByRead(1, 301)).isEmpty();
  }

  @Test
  void stalenessCountsFromTheAcknowledgement() {
    assertThat(brokenByRead(0, 2_109)).isEmpty();
    assertThat(brokenByRead(0, 2_111)).containsExactly(Rule.G3);
  }

  @Test
  void aLaterWriteBindsEvenIfAnEarlierOneIsAcknowledgedLate() {
    writes.add(write(2, 200, 9_000));
    writes.add(write(3, 300, 310));
    assertThat(brokenByRead(1, 2_400)).containsExactly(Rule.G3);
  }

  @Test
  void aReadThatStartsAfterAwaitMustSeeTheWrite() {
    awaits.add(new Await(1, ms(120)));
    assertThat(brokenByRead(0, 119)).isEmpty();
    assertThat(brokenByRead(0, 121)).containsExactly(Rule.G4);
  }

  @Test
  void aReplicasOldRowMayBeServedForOneLagAfterItsLastInvalidation() {
    sourceLag = Duration.ofMillis(500);
    claims.add(new Claim(ms(200), ms(150)));
    assertThat(brokenByRead(0, 699)).isEmpty();
    assertThat(brokenByRead(0, 701)).containsExactly(Rule.G2);
    writes.add(write(2, 600, 610));
    claims.add(new Claim(ms(700), ms(650)));
    assertThat(brokenByRead(0, 1_199)).isEmpty();
    assertThat(brokenByRead(0, 1_201)).containsExactly(Rule.G2);
  }

  @Test
  void lagExcusesNeitherAwaitNorMaxStaleness() {
    sourceLag = Duration.ofMillis(500);
    assertThat(brokenByRead(0, 2_111)).containsExactly(Rule.G3);
    awaits.add(new Await(1, ms(120)));
    assertThat(brokenByRead(0, 121)).containsExactly(Rule.G4);
  }

  @Test
  void aVersionThatTheRowNeverHadIsRefused() {
    assertThat(brokenByRead(5, 200)).containsExactly(Rule.VALUE);
  }

  @Test
  void noExceptionMayReachAReader() {
    failures.add(new Failure(ms(200), "RedisException"));
    assertThat(broken()).containsExactly(Rule.G5);
  }

  @Test
  void aReadMayHangOnlyWhileItsOwnProcessIsPaused() {
    slowReads.add(new Span(ms(1_000), ms(6_000)));
    pauses.add(new Pause("other", new Span(ms(1_000), ms(6_000))));
    assertThat(broken()).containsExactly(Rule.G5);
    pauses.add(new Pause("eu", new Span(ms(1_500), ms(5_500))));
    assertThat(broken()).isEmpty();
  }

  @Test
  void aHerdIsMoreLoadsThanWritesAndBlindnessExplain() {
    loads.put(ROW, 22L);
    assertThat(broken()).isEmpty();
    loads.put(ROW, 23L);
    assertThat(broken()).containsExactly(Rule.G5);
  }

  @Test
  void aGapLastsUntilAReadHasReturnedTheWriteOrALaterOne() {
    writes.add(write(2, 200, 210));
    reads.add(new Reads(ROW, 0, 9, ms(1), ms(390), false));
    reads.add(new Reads(ROW, 2, 9, ms(400), ms(900), false));
    assertThat(history().longestGap("eu", ROW, new Span(0, ms(500)))).hasMillis(290);
    assertThat(history().longestGap("eu", ROW, new Span(ms(150), ms(500)))).hasMillis(190);
  }

  @Test
  void theExcerptPutsTheFaultTheWriteAndTheReadInOrder() {
    awaits.add(new Await(1, ms(120)));
    brokenByRead(0, 121);
    assertThat(Excerpt.of(history(), Checker.check(history()).get(0)))
        .containsSubsequence(
            "G4 is violated at eu",
            "Redis is killed",
            "v1 is committed",
            "v1 is acknowledged",
            "await returns for v1",
            "0.1210 s  >>> eu: a read of row 7 returned v0, without v1");
  }

  private List<Rule> brokenByRead(int version, long start) {
    reads.clear();
    reads.add(new Reads(ROW, version, 1, ms(start + 1), ms(start), false));
    return broken();
  }

  private List<Rule> broken() {
    return Checker.check(history()).stream().map(Violation::rule).toList();
  }

  private History history() {
    return new History(
        new Span(0, ms(10_000)),
        Duration.ofSeconds(2),
        sourceLag,
        writes,
        List.of(new Journal("eu", reads, awaits, claims, failures, slowReads, loads, Served.NONE)),
        List.of(new Note(ms(50), "Redis is killed")),
        pauses);
  }

  /** Of the row and the one before it. */
  private static Write write(int version, long committed, long acknowledged) {
    return new Write(version, "tag", ROW - 1, 2, ms(committed), ms(acknowledged));
  }

  private static long ms(long millis) {
    return Duration.ofMillis(millis).toNanos();
  }
}
