package io.tidemark.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportTest {
  private static final Result QUICK = new Result("quick", "ms", 2, "peer", 5000);

  @Test
  void theRatioIsAboveOneWhereWeAreBetterAndNullWhereItIsInfinite() {
    assertThat(Report.json(List.of(QUICK, new Result("free", "B", 0, "peer", 8)), false))
        .isEqualToIgnoringWhitespace(
            """
            {"results": [
              {"name": "quick", "ours": 2.0, "baseline": 5000.0, "baselineName": "peer",
               "unit": "ms", "ratio": 2500.0},
              {"name": "free", "ours": 0.0, "baseline": 8.0, "baselineName": "peer",
               "unit": "B", "ratio": null}]}
            """);
  }

  @Test
  void theTableSaysWhetherEachTargetIsMet() {
    assertThat(Report.table(List.of(QUICK.atMost(2), QUICK.atMost(1.5), QUICK)))
        .isEqualTo(
            """
            | Measure | Tidemark | Baseline     | Ratio | Target         | Verdict |
            | ------- | -------- | ------------ | ----- | -------------- | ------- |
            | quick   | 2 ms     | 5,000 (peer) | 2,500 | at most 2 ms   | met     |
            | quick   | 2 ms     | 5,000 (peer) | 2,500 | at most 1.5 ms | MISSED  |
            | quick   | 2 ms     | 5,000 (peer) | 2,500 |                |         |
            """);
  }

  @Test
  void theBaselineIsTheBestOfThoseEligibleAndMoreIsBetterForARate() {
    Standings standings = new Standings();
    Map.of("Tidemark", 60.0, "slow", 10.0, "fast", 30.0, "floor", 90.0).forEach(standings::add);
    List<String> eligible = List.of("slow", "fast", "absent");

    Result rate = standings.rate("reads", "a second", eligible).ratioAtLeast(2);
    Result cost = standings.cost("time", "ms", eligible).ratioAtLeast(2);

    assertThat(Report.table(List.of(rate, cost)))
        .containsPattern("30 \\(fast\\) +\\| 2 .* met")
        .containsPattern("10 \\(slow\\) +\\| 0.167 .* MISSED");
    assertThat(Report.contenders(List.of(rate))).containsPattern("floor .* 90 a second .* 0.667");
  }

  @Test
  void percentilesGoByNearestRank() {
    Samples samples = new Samples();
    IntStream.range(0, 201).forEach(i -> samples.add(201 - i));

    assertThat(List.of(samples.median(), samples.percentile(99), samples.max()))
        .containsExactly(101.0, 199.0, 201.0);
  }
}
