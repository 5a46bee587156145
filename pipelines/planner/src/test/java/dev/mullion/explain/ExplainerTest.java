package dev.mullion.explain;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.stringContainsInOrder;

import dev.mullion.job.Parameters;
import dev.mullion.jobfile.JobFile;
import dev.mullion.jobfile.JobReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.Test;

public class ExplainerTest {
  private static final String COUNT = "compute: {n: count(*)}";

  private static String explain(String... steps) {
    String yaml =
        """
        sources:
          batch: {file: a.csv, time: ts}
          replay: {file: b.csv, time: ts, replay: true, lag: 5s}
          live: {generate: {}, lag: 1s}
        steps: {%s}
        """
            .formatted(String.join(", ", steps));
    JobFile job = JobFile.parse(yaml, Path.of("job.yaml"), new Parameters(Map.of(), name -> "917"));
    return Explainer.explain(JobReader.of(job).plan()).replaceAll("\\s+", " ");
  }

  @Test
  public void givesTheShardsThatAJobStates() {
    String yaml =
        "{shards: 200, sources: {live: {generate: {}, lag: 1s}}, steps: {a: {from: live, window: {type: fixed, size: 1m}, %s}}}"
            .formatted(COUNT);
    JobFile job = JobFile.parse(yaml, Path.of("job.yaml"), new Parameters(Map.of(), name -> "1"));

    assertThat(
        Explainer.explain(JobReader.of(job).plan()),
        stringContainsInOrder("Step a", "Shards", "hashed into 200"));
  }

  @Test
  public void givesAWindowsBoundsFiringStateAndLateRule() {
    assertThat(
        explain(
            "a: {from: replay, key: user, window: {type: sliding, size: 30s, every: 10s}, "
                + COUNT
                + "}"),
        stringContainsInOrder(
            "for each user",
            "10:17:42Z is in 3 windows, from [10:17:20, 10:17:50) to [10:17:40, 10:18:10)",
            "every 10s of event time",
            "once time reaches 10:17:50",
            "One partial result for each key and each 10s",
            "partly late",
            "printed to stderr"));
  }

  @Test
  public void aBatchWithNoKeyFiresOnceAndNamesNoKey() {
    assertThat(
        explain("a: {from: batch, window: {type: fixed, size: 30s}, " + COUNT + "}"),
        containsString("One row for each window with events, when all the input has been read."));
  }

  @Test
  public void warnsOfStateWithoutBound() {
    String unbounded = "grows without bound";
    assertThat(
        explain("a: {from: live, key: k, running: {ttl: never}, " + COUNT + "}"),
        containsString(unbounded));
    assertThat(
        explain("a: {from: live, key: k, window: {type: count, size: 5}, " + COUNT + "}"),
        containsString(unbounded));
    assertThat(
        explain("a: {from: live, key: k, window: {type: global}, early: 1s, " + COUNT + "}"),
        containsString(unbounded));
    assertThat(
        explain("a: {from: live, key: k, running: {ttl: 1h}, " + COUNT + "}"),
        not(containsString(unbounded)));
  }

  @Test
  public void warnsOfASumOverOverlappingWindows() {
    String daily = "b: {from: a, window: {type: fixed, size: 1d}, compute: {all: sum(n)}}";
    String twice = "sum(n) counts an event more than once";
    assertThat(
        explain(
            "a: {from: batch, window: {type: sliding, size: 1h, every: 1m}, " + COUNT + "}", daily),
        containsString(twice));
    assertThat(
        explain("a: {from: batch, window: {type: fixed, size: 1h}, " + COUNT + "}", daily),
        not(containsString(twice)));
  }

  @Test
  public void warnsOfARangeThatCoversOneWindowMore() {
    String minutes = "a: {from: replay, window: {type: fixed, size: 1m}, " + COUNT + "}";
    String ranges = "b: {from: a, trailing: %s, compute: {all: sum(n)}}";
    assertThat(
        explain(minutes, ranges.formatted("[5m]")),
        stringContainsInOrder(
            "The range 5m covers 6 windows of a, not 5", "For 5 windows, write 4m59s"));
    for (String exact : List.of("[4m59s]", "[5m], exclude_current: true")) {
      assertThat(explain(minutes, ranges.formatted(exact)), not(containsString("windows of a")));
    }
  }

  @Test
  public void explainsSeveralInputsHavingAndNamedSelections() {
    assertThat(
        explain(
            "a: {from: [replay, live], window: {type: fixed, size: 1m}, having: n > 3, "
                + COUNT
                + "}",
            "b: {from: a, select: [n * 2 AS twice]}"),
        stringContainsInOrder(
            "Step a, from replay and live",
            "the lowest",
            "only the results where n > 3",
            "n * 2 AS twice"));
  }

  @Test
  public void showsAnExpressionWithoutWhatCameFromTheEnvironment() {
    String text =
        explain(
            "a: {from: batch, where: 'pin = ${env:PIN}', timeout: {after: 1m, start: 'x = ${env:PIN}', end: y}, having: 'z = ${env:PIN}'}",
            "b: {from: a, select: ['z + ${env:PIN} AS n']}");
    assertThat(text, containsString("Only rows where pin = ${env:PIN}."));
    assertThat(text, not(containsString("917")));
  }

  @Test
  public void explainsTheOtherOperations() {
    assertThat(
        explain(
            "a: {from: replay, key: k, trailing: [1h, 1d], emit: immediate, " + COUNT + "}",
            "b: {from: a, key: k, join: {with: batch, between: [-1m, 0s], type: left}}",
            "c: {from: b, key: k, window: {type: session, gap: 30m}, compute: {m: median(x)}}",
            "d: {from: c, top: {n: 3, by: m}}"),
        stringContainsInOrder(
            "n_1h and n_1d",
            "more than 1h behind the watermark",
            "from -1m to 0s after its own",
            "[10:17:42, 10:47:42)",
            "grow with the events",
            "the 3 rows with the largest m in each window of c"));
  }
}
