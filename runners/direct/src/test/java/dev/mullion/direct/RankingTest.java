package dev.mullion.direct;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.containsString;

import java.io.IOException;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

/** {@code top} with tie-breaks, on final rows and on panes, and windows of several sizes. */
public class RankingTest {
  private static final String REPLAY =
      "sources: {s: {file: in.csv, time: ts, replay: true, lag: 0s}}\n";

  @Rule public final JobFolder folder = new JobFolder();

  private List<String> ranked(String by) throws IOException {
    return folder
        .run(
            """
            sources: {s: {file: in.csv, time: ts}}
            steps:
              all: {from: s, key: k, window: {type: global}, compute: {v: last(v), seen: max(ts)}}
              best: {from: all, top: {n: 9, by: %s}}
              shown: {from: best, select: [rank, k]}
            """
                .formatted(by))
        .rows()
        .stream()
        .sorted()
        .toList();
  }

  @Test
  public void numbersTimesAndTextBreakTiesAndNullIsLast() throws IOException {
    folder.events("k,v", "01,NA,9", "02,NZ,10", "03,DE,10", "04,FR,", "05,AT,oops");
    assertThat(ranked("[v, k ASC]"), contains("1 DE", "2 NZ", "3 NA", "4 AT", "5 FR"));
    assertThat(ranked("[v asc, seen]"), contains("1 NA", "2 DE", "3 NZ", "4 AT", "5 FR"));
    assertThat(ranked("k DESC"), contains("1 NZ", "2 NA", "3 FR", "4 DE", "5 AT"));
    assertThat(ranked("seen"), contains("1 AT", "2 FR", "3 DE", "4 NZ", "5 NA"));
  }

  @Test
  public void aRowThatLeavesTheTopOrItsFilterIsRetracted() throws IOException {
    folder.events("k,v", "01,a,5", "02,b,7", "03,c,1", "04,b,-9", "05,c,0");
    Outcome run =
        folder.run(
            REPLAY
                + """
                steps:
                  totals: {from: s, key: k, window: {type: global}, early: {events: 1}, compute: {v: sum(v)}}
                  best: {from: totals, where: v > 0, top: {n: 1, by: v}}
                  shown: {from: best, select: [revision, k, v, pane, rank]}
                sinks:
                  - {from: shown, stdout: true}
                  - {from: shown, file: final.jsonl}
                """);
    assertThat(
        run.rows(),
        containsInAnyOrder(
            "11 a 5 early 1",
            "20 a 5 retract 1",
            "21 b 7 early 1",
            "38 b 7 retract 1",
            "39 a 5 early 1",
            "53 a 5 on_time 1"));
    assertThat(Outcome.values(folder.read("final.jsonl")), contains("5 a 5 on_time 1"));
    assertThat(run.err(), containsString("10 in = 8 used + 2 filtered"));
  }

  @Test
  public void severalSizesDecayToNothingAndKeepTheirKeysKind() throws IOException {
    folder.write("in.jsonl", "{\"ts\": \"2024-01-01T00:00:01Z\", \"k\": 7, \"v\": 3}\n");
    Outcome run =
        folder.run(
            """
            sources: {s: {file: in.jsonl, time: ts}}
            steps:
              recent:
                from: s
                key: k
                window: {type: sliding, size: [20s, 10s], every: 10s}
                fill: 10s
                compute: {n: count(*), v: sum(v)}
            """);
    assertThat(
        run.rows(),
        contains(
            "7 23:59:50 00:00:10 1 1 3 3",
            "7 00:00:00 00:00:20 1 0 3 null",
            "7 00:00:10 00:00:30 0 0 null null"));
    assertThat(run.out(), containsString("{\"k\":7,\"window_start\":\"2024-01-01T00:00:10Z\""));
    assertThat(run.out(), containsString("\"n_20s\":1,\"n_10s\":0,\"v_20s\":3,\"v_10s\":null"));
  }
}
