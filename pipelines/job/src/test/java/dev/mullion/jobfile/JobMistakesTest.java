package dev.mullion.jobfile;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.startsWith;
import static org.junit.Assert.assertThrows;

import dev.mullion.job.JobException;
import dev.mullion.job.Parameters;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.Test;

/** Each mistake is refused on its own line, with its fix. */
public class JobMistakesTest {
  private static final String COUNT = "compute: {n: count(*)}";
  private static final String MINUTES =
      "w: {from: batch, key: k, window: {type: fixed, size: 1m}, " + COUNT + "}";

  /** The last of {@code steps} is to blame. */
  private static void refused(String says, String... steps) {
    String message = assertThrows(JobException.class, () -> Plans.withSteps(steps)).getMessage();
    assertThat(
        message, allOf(startsWith("job.yaml:" + (5 + steps.length) + ": "), containsString(says)));
  }

  private static void windowRefused(String says, String settings) {
    refused(says, "a: {from: replay, " + COUNT + ", window: " + settings + "}");
  }

  private static void sinkRefused(String says, String sink) {
    String job = Plans.SOURCES + "steps:\n  " + MINUTES + "\nsinks:\n  - " + sink;
    String message = assertThrows(JobException.class, () -> Plans.of(job)).getMessage();
    assertThat(message, allOf(startsWith("job.yaml:8: "), containsString(says)));
  }

  @Test
  public void names() {
    refused("did you mean \"batch\"?", "a: {from: btach}");
    refused("a reads b reads a", "a: {from: b}", "b: {from: a}");
    refused("only by a sink", "a: {from: rejected}");
    refused("both a source and a step", "batch: {from: replay}");
    refused("choose another", "late: {from: batch}");
    refused("use letters, digits", "a.b: {from: batch}");
    refused("not under the job's tables", "a: {from: batch, key: k, lookup: {table: t}}");
  }

  @Test
  public void severalInputs() {
    String sessions =
        "s: {from: replay, window: {type: session, gap: 1m}, early: 1s, " + COUNT + "}";
    String added =
        "d: {from: replay, window: {type: fixed, size: 1m}, early: 1s, panes: discarding, "
            + COUNT
            + "}";
    refused("is empty", "a: {from: []}");
    refused("count its rows twice", "a: {from: [batch, batch]}");
    refused("did you mean \"replay\"?", "a: {from: [batch, replai]}");
    refused("not on one clock", "p: {from: live, clock: processing}", "a: {from: [p, replay]}");
    refused(
        "the rows of w and x have k,",
        MINUTES,
        "x: {from: w, select: [n]}",
        "a: {from: [w, x], where: m > 1}");
    refused("none in common", MINUTES, "a: {from: [w, batch], top: {n: 1, by: n}}");
    refused("withdraw the revised sessions", MINUTES, sessions, "a: {from: [w, s]}");
    refused("discarding panes of one", MINUTES, added, "a: {from: [w, d]}");
    sinkRefused("add a step with from: [w, batch]", "{from: [w, batch], stdout: true}");
  }

  @Test
  public void stepsThatCouldNeverEmit() {
    String ever = "g: {from: live, window: {type: global}, early: 1s, " + COUNT + "}";
    refused("could never emit", ever, "a: {from: g, running: {ttl: 1h}, " + COUNT + "}");
    refused(
        "could never emit",
        ever,
        "f: {from: g, where: n > 1}",
        "a: {from: f, dedupe: {within: 1m}}");
    refused("could never emit", ever, "a: {from: live, join: {with: g, between: [0s, 1m]}}");
    refused("could never emit", "a: {from: batch, where: \"'status' = 'paid'\"}");
    refused("could never emit", MINUTES.replace("key: k", "having: 1 > 2"));
    refused("could never emit", "a: {from: batch, timeout: {after: 1m, start: false, end: x}}");
    refused("its own wait", "a: {from: batch, timeout: {after: 1m, start: x=1, end: x = 1}}");
  }

  @Test
  public void aGlobalWindowsRowsHaveNoTimeToGoBy() {
    String total = "g: {from: batch, window: {type: global}, " + COUNT + "}";
    String minutes = "window: {type: fixed, size: 1m}, " + COUNT;
    refused("no time for this window", total, "a: {from: g, " + minutes + "}");
    refused("no time for this window", total, "a: {from: [batch, g], " + minutes + "}");
    refused(
        "no time for this window",
        total,
        "f: {from: g, where: n > 1}",
        "a: {from: f, window: {type: session, gap: 1m}, " + COUNT + "}");
    refused("no time for this timeout", total, "a: {from: g, timeout: {after: 1m}}");
  }

  @Test
  public void theWallClockGivesAGlobalWindowsRowsATime() {
    var plan =
        Plans.withSteps(
            "g: {from: batch, window: {type: global}, " + COUNT + "}",
            "p: {from: g, clock: processing}",
            "a: {from: p, window: {type: fixed, size: 1m}, " + COUNT + "}");
    assertThat(plan.steps().size(), is(3));
  }

  @Test
  public void aParameterMaySwitchAStepOff() {
    String job =
        "params: {on: false}\n" + Plans.SOURCES + "steps: {a: {from: batch, where: '${on}'}}";
    assertThat(Plans.of(job).steps().get(0).where().constantValue(), is(false));
  }

  @Test
  public void havingAndSelect() {
    refused("use where", "a: {from: batch, having: x > 1}");
    refused("unknown field \"x\": the rows of w have", MINUTES.replace("key: k", "having: x > 1"));
    refused("having: window_end is a time", MINUTES.replace("key: k", "having: window_end > 1"));
    refused("a second field named A", "a: {from: batch, select: [a, b AS A]}");
    refused("in quotes", "a: {from: batch, select: [round(x, 2) AS y]}");
    refused(
        "y is a number", "s: {from: batch, select: [x + 1 AS y]}", "a: {from: s, explode: {i: y}}");
  }

  @Test
  public void operationsAndWhatGoesBesideThem() {
    refused("a step has one operation", "a: {from: batch, set: {x: 1}, select: [x]}");
    refused("compute needs one of window, trailing, running", "a: {from: batch, " + COUNT + "}");
    refused("fill does not work with dedupe", "a: {from: batch, dedupe: {within: 1m}, fill: 1m}");
    refused("needs \"compute\"", "a: {from: batch, window: {type: global}}");
    refused("ttl: never", "a: {from: batch, running: {}, " + COUNT + "}");
    refused("needs \"end\"", "a: {from: batch, timeout: {after: 1m, start: x > 1}}");
    refused("batch has no windows", "a: {from: batch, top: {n: 1, by: x}}");
    refused("explode takes one list", "a: {from: batch, explode: {x: a, y: b}}");
    refused("is listed twice", "a: {from: batch, trailing: [1h, 1h], " + COUNT + "}");
  }

  @Test
  public void stepsThatCannotCorrectARowPointToLag() {
    String lateness = ", allowed_lateness: 1m}";
    refused("lag", "a: {from: replay, dedupe: {within: 1m}" + lateness);
    refused("lag", "a: {from: replay, timeout: {after: 1m}" + lateness);
    refused("lag", "a: {from: replay, trailing: [1h], " + COUNT + lateness);
    refused("lag", "a: {from: replay, running: {ttl: 1h}, " + COUNT + lateness);
    refused("lag", "a: {from: replay, join: {with: batch, between: [0s, 1s]}" + lateness);
    refused("lag", "a: {from: replay, window: {type: count, size: 2}, " + COUNT + lateness);
  }

  @Test
  public void windows() {
    windowRefused("write type: fixed", "{type: tumbling, size: 1m}");
    windowRefused("use type: sliding", "{type: fixed, size: 1m, every: 5s}");
    windowRefused("must not exceed size", "{type: sliding, size: 1m, every: 90s}");
    windowRefused("1,000,000 times", "{type: sliding, size: 1d, every: 1ms}");
    windowRefused("needs a unit", "{type: fixed, size: 60}");
    windowRefused("longer than zero", "{type: fixed, size: 0s}");
    windowRefused("whole number", "{type: count, size: 1m}");
    windowRefused("fixed and sliding", "{type: session, gap: 1m}, fill: 1m");
    windowRefused("one of keep_last and keep_within", "{type: global}, evict: {}");
    refused("add early", "a: {from: live, window: {type: global}, " + COUNT + "}");
  }

  @Test
  public void joins() {
    refused("two durations", "a: {from: batch, join: {with: replay, between: 1m}}");
    refused("swap them", "a: {from: batch, join: {with: replay, between: [1m, 0s]}}");
    refused(
        "as many fields",
        "a: {from: batch, key: k, join: {with: replay, key: [x, y], between: [0s, 1s]}}");
    refused(
        "add clock: processing",
        "now: {from: live, clock: processing}",
        "a: {from: now, join: {with: replay, between: [0s, 1s]}}");
  }

  @Test
  public void fieldsOfComputedRows() {
    refused(
        "the rows of w have k, window_start, window_end, n",
        MINUTES,
        "a: {from: w, where: total > 1}");
    refused(
        "did you mean \"twice\"?",
        MINUTES,
        "a: {from: w, set: {twice: 2 * n}}",
        "b: {from: a, select: [twise]}");
    refused(
        "unknown field \"y\"",
        "a: {from: batch, select: [x]}",
        "b: {from: a, key: y, dedupe: {within: 1s}}");
    refused(
        "unknown field \"w_m\"",
        MINUTES,
        "a: {from: batch, key: k, join: {with: w, between: [0s, 1m]}}",
        "b: {from: a, select: [w_m]}");
    refused(
        "already have the field \"k\"",
        "a: {from: batch, key: k, window: {type: global}, compute: {K: count(*)}}");
    refused(
        "copy it to another name",
        MINUTES,
        "a: {from: w, key: window_end, window: {type: global}, " + COUNT + "}");
  }

  @Test
  public void expressions() {
    refused("where: ", "a: {from: batch, where: x >}");
    refused("n: ", "a: {from: batch, window: {type: global}, compute: {n: cuont(*)}}");
  }

  @Test
  public void sinks() {
    sinkRefused("did you mean \"file\"?", "{from: w, fiel: a.csv}");
    sinkRefused("a sink of its own", "{from: w, file: a.csv, stdout: true}");
    sinkRefused("needs \"from\"", "{stdout: true}");
    sinkRefused("only a step that keeps state", "{from: batch.late, stdout: true}");
    sinkRefused("is not a time", "{from: w, stdout: true, emit_from: noon}");
  }

  @Test
  public void aLiveJobOnAClusterNeedsSinksForLateAndRejectedRows() {
    String job =
        """
        sources: {live: {generate: {}, lag: 1s}}
        steps: {a: {from: live, dedupe: {within: 1s}}}
        sinks:
          - {from: a.late, kafka: {brokers: "localhost:1", topic: t}}
        """;
    assertThat(
        assertThrows(JobException.class, Plans.of(job)::checkForCluster).getMessage(),
        containsString("needs sinks for its rejected rows"));
    Plans.of(job + "  - {from: rejected, kafka: {brokers: \"localhost:1\", topic: u}}")
        .checkForCluster();
  }

  @Test
  public void anExpressionThatASecretBreaksDoesNotQuoteIt() {
    for (String secret : List.of("q7'zebra", "q7'z9 and", "it's'||zebra(")) {
      Parameters parameters = new Parameters(Map.of(), name -> secret);
      String job =
          """
          sources: {s: {file: a.csv, time: ts}}
          steps: {a: {from: s, where: "token = '${env:S}' || '${env:S}'"}}
          """;
      String message =
          assertThrows(
                  JobException.class,
                  () -> JobReader.of(JobFile.parse(job, Path.of("j.yaml"), parameters)).plan())
              .getMessage();
      assertThat(message, containsString("j.yaml:2: where: "));
      for (String part : List.of("q7", "z9", "zebra")) {
        assertThat(message, not(containsString(part)));
      }
    }
  }
}
