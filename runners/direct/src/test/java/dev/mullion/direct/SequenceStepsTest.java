package dev.mullion.direct;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;

import java.io.IOException;
import org.junit.Rule;
import org.junit.Test;

/** The steps that follow a key's events in order: the as-of join, patterns and alerts. */
public class SequenceStepsTest {
  private static final String SOURCE = "sources: {s: {file: in.csv, time: ts}}\n";

  @Rule public final JobFolder folder = new JobFolder();

  @Test
  public void anAsOfJoinLooksOnlyBackAndKeepsEveryRow() throws IOException {
    folder.events(
        "k,side,v",
        "01,a,pay,1",
        "02,a,pay,2",
        "02,a,price,10",
        "02.000500,a,price,11",
        "05,b,price,20",
        "09,a,pay,3",
        "30,a,pay,4");
    String job =
        SOURCE
            + """
            steps:
              prices: {from: s, where: side = 'price'}
              joined: {from: s, where: side = 'pay', key: k, join: {with: prices, type: asof%s}}
              shown: {from: joined, select: [v, prices_v]}
            """;
    Outcome unbounded = folder.run(job.formatted(""));
    assertThat(unbounded.rows(), contains("1 null", "2 10", "3 11", "4 11"));
    assertThat(unbounded.err(), containsString("1 unmatched"));
    assertThat(
        folder.run(job.formatted(", between: [-10s, -1s]")).rows(),
        contains("1 null", "2 null", "3 11", "4 null"));
  }

  @Test
  public void aPatternReadsLagAndNamesTheEventsThatItTook() throws IOException {
    folder.events("k,v", "01,a,9", "02,a,10", "03,a,8", "04,a,7", "05,a,12", "06,a,13", "07,b,1");
    assertThat(
        folder
            .run(
                SOURCE
                    + """
                    steps:
                      dips:
                        from: s
                        key: k
                        match:
                          pattern: top down+ UP
                          define: {down: v < lag(v), up: v > lag(v)}
                        compute:
                          fall: max(v) FILTER (WHERE top) - min(v) FILTER (WHERE down)
                          steps: count(*) FILTER (WHERE down OR up)
                    """)
            .rows(),
        contains("a 00:00:02 00:00:05 3 3"));
  }

  @Test
  public void anEventThatADefinitionCannotJudgeIsRejected() throws IOException {
    folder.events("v", "01,1", "02,2", "03,oops", "04,4", "05,5", "06,6");
    Outcome run =
        folder.run(
            SOURCE
                + """
                steps:
                  rises: {from: s, match: {pattern: up+, define: {up: v - lag(v) > 0}}, compute: {n: count(*)}}
                sinks:
                  - {from: rises, stdout: true}
                  - {from: rejected, file: rejected.jsonl}
                """);
    assertThat(run.rows(), contains("00:00:02 00:00:06 3"));
    assertThat(
        folder.read("rejected.jsonl"),
        allOf(
            containsString("is not a number"),
            containsString("in.csv:4"),
            containsString("in.csv:5")));
  }

  @Test
  public void anAlertIsResolvedByARowOrBySilence() throws IOException {
    folder.events("k,v", "01,a,5", "03,a,6", "04,a,7", "05,a,", "06,a,8", "08,a,9", "30,a,9");
    assertThat(
        folder
            .run(
                SOURCE
                    + """
                    steps:
                      high: {from: s, key: k, alert: {when: v > 4, for: 2s, resolve_after: 10s}}
                      shown: {from: high, select: [event_time, alert, since]}
                    """)
            .rows(),
        contains(
            "00:00:03 firing 00:00:01",
            "00:00:05 resolved 00:00:01",
            "00:00:08 firing 00:00:06",
            "00:00:18 resolved 00:00:06"));
  }
}
