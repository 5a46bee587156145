package dev.mullion.jobtest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.stringContainsInOrder;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import dev.mullion.cli.Main;
import dev.mullion.fixtures.SampleFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

public class TestCommandTest {
  private static final String TOTALS =
      """
      sources:
        orders: {file: absent.csv, time: ts, replay: true, lag: 10s}
      steps:
        totals:
          from: orders
          key: user
          window: {type: fixed, size: 1m}
          compute: {total: sum(amount), third: sum(amount) / 3}
      sinks:
        - {from: totals, file: never.csv}
        - {from: totals, http: {url: "${env:NOT_SET}"}}
      """;

  private static final String STRAGGLER =
      """
      tests:
        straggler:
          - send:
              - {ts: 2024-01-01 09:00:05, user: ann, amount: 5}
              - {ts: 2024-01-01 09:00:40, user: ann, amount: 2.00}
          - watermark: 2024-01-01 09:00:59.999
          - watermark: 2024-01-01 09:01:00
            expect:
              totals: [{user: ann, window_start: 2024-01-01 09:00, total: 7, third: ~2.33}]
          - send: [{ts: 2024-01-01 09:00:59, user: ann, amount: 1}, {ts: soon}]
            expect:
              totals.late: [{reason: late, origin: "orders:3", event: {amount: 1}}]
              rejected: [{reason: bad_time}]
          - send: [{ts: 2024-01-01 09:01:30, user: bob, amount: 1}]
      """;

  @Rule public final SampleFolder files = new SampleFolder();
  private final PrintStream realStdout = System.out;
  private final PrintStream realStderr = System.err;
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();

  @Before
  public void capture() {
    System.setOut(new PrintStream(output, true, UTF_8));
    System.setErr(System.out);
  }

  @After
  public void restore() {
    System.setOut(realStdout);
    System.setErr(realStderr);
  }

  @Test
  public void passesWithoutTouchingSourcesOrSinks() throws IOException {
    assertThat(run(0, TOTALS, STRAGGLER), containsString("1 passed, 0 failed"));
    assertFalse(Files.exists(files.path("never.csv")));
  }

  @Test
  public void aStepWithTwoSourcesWaitsForTheLowerWatermark() throws IOException {
    String job =
        """
        sources:
          web: {file: web.csv, time: ts, replay: true, lag: 0s}
          app: {kafka: {brokers: absent:9092, topic: app}, time: at, lag: 0s}
        steps:
          all: {from: [web, app], window: {type: fixed, size: 1m}, compute: {total: sum(n)}}
        """;
    String test =
        """
        tests:
          both:
            - send: {web: [{ts: 2024-01-01 09:00:05, n: 1}], app: [{at: 2024-01-01 09:00:30, n: 2}]}
            - watermark: {app: 2024-01-01 09:05}
            - send: {app: [{at: 2024-01-01 09:00:40, n: 4}]}
            - watermark: {web: 2024-01-01 09:01}
              expect: {all: [{total: 7}]}
        """;

    assertThat(run(0, job, test), containsString("1 passed, 0 failed"));
  }

  @Test
  public void aLineIsParsedAsItsSourceWouldParseIt() throws IOException {
    String job = "sources: {web: {file: web.log, parse: '^(?P<ts>[^ ]+) (?P<path>/.*)', time: ts}}";
    String test =
        """
        tests:
          lines:
            - send: ["2024-01-01T09:00:05 /home", nonsense]
              expect: {web: [{path: /home}], rejected: [{reason: unreadable, raw: nonsense}]}
        """;

    assertThat(run(0, job, test), containsString("1 passed, 0 failed"));
  }

  @Test
  public void aWrongValueIsShownBesideTheRowThatCame() throws IOException {
    assertThat(
        run(1, TOTALS, STRAGGLER.replace("total: 7", "total: 8")),
        stringContainsInOrder("FAIL", "job.test.yaml:7", "job.test.yaml:9", "total is 7", "not 8"));
  }

  @Test
  public void aRowAtAnotherMoveFails() throws IOException {
    assertThat(
        run(1, TOTALS, STRAGGLER.replace("09:00:59.999", "09:01:00")),
        stringContainsInOrder(
            "job.test.yaml:6", "+ {\"user\":\"ann\"", "job.test.yaml:7", "- {\"user\":\"ann\""));
  }

  @Test
  public void lateAndRejectedRowsThatNobodyExpectedFail() throws IOException {
    assertThat(
        run(
            1,
            TOTALS,
            STRAGGLER
                .replaceAll(" *(totals.late|rejected): .*\n", "        orders: []\n")
                .replaceFirst(" *orders: \\[]\n", "")),
        stringContainsInOrder("rejected differs", "totals.late differs"));
  }

  @Test
  public void aBatchAnswersAtTheEndAndRowsPairInAnyOrder() throws IOException {
    run(
        0,
        TOTALS.replace(", replay: true, lag: 10s", ""),
        """
        tests:
          batch:
            - send:
                - {ts: 2024-01-01 09:05:00, user: bob, amount: 1}
                - {ts: 2024-01-01 09:00:00, user: ann, amount: 1}
            - end: true
              expect:
                totals: [{total: 1}, {user: ann}]
        """);
  }

  @Test
  public void aCorrectionInAReplayComesWithTheEventThatCausesIt() throws IOException {
    run(
        0,
        TOTALS.replace("    key: user", "    allowed_lateness: 1m"),
        """
        tests:
          corrected:
            - send: [{ts: 2024-01-01 09:00:50, amount: 1}, {ts: 2024-01-01 09:01:10, amount: 2}]
              expect: {totals: [{pane: on_time, total: 1}]}
            - send: [{ts: 2024-01-01 09:00:00, amount: 4}]
              expect: {totals: [{pane: late, total: 5}]}
        """);
  }

  @Test
  public void inAJoinOfReplaysEachEventIsJudgedByItsOwnSource() throws IOException {
    run(
        0,
        """
        sources:
          a: {file: a.csv, time: ts, replay: true, lag: 0s, max_jump: never}
          b: {file: b.csv, time: ts, replay: true, lag: 0s, max_jump: never}
        steps:
          pairs: {from: a, key: id, join: {with: b, between: [0s, 1h]}}
        """,
        """
        tests:
          joined:
            - send: {a: [{ts: 2024-01-01 09:00:00, id: 1}, {ts: 2024-01-01 08:00:00, id: 2}]}
              expect: {pairs.late: [{origin: "a:2"}]}
        """);
  }

  @Test
  public void aJumpIsRefutedByTheRestOfItsMoveAndIsOtherwiseBelieved() throws IOException {
    String script =
        """
        tests:
          clocks:
            - send: [{ts: 2024-01-01 09:00:00}, {ts: 2024-01-01 09:00:01}, %s{ts: 2024-01-01 09:00:02}]
            - send: [%s]
              expect: {totals: [{window_start: 2024-01-01 09:00}]}
            - send: [{ts: 2024-01-01 09:00:03}]
              expect: {totals.late: [{reason: late}]}
        """
            .formatted(
                "{ts: 2025-01-01 09:00:00}, ".repeat(12), "{ts: 2024-01-01 12:00:00}, ".repeat(10));
    run(0, TOTALS, script);
    run(
        0,
        TOTALS.replace("file: absent.csv", "socket: {port: 1}").replace("replay: true, ", ""),
        script);
  }

  @Test
  public void eachSourceHasItsOwnWatermark() throws IOException {
    run(
        0,
        """
        sources:
          a: {kafka: {brokers: "localhost:1", topic: a}, time: ts, lag: 0s}
          b: {generate: {}, lag: 0s}
        steps:
          of_a: {from: a, window: {type: fixed, size: 1m}, compute: {n: count(*)}}
          of_b: {from: b, window: {type: fixed, size: 1m}, compute: {n: count(*)}}
        """,
        """
        tests:
          apart:
            - send: {a: [{ts: 2024-05-01 09:00:00}], b: [{ts: 2024-05-01 09:00:00}]}
            - send: {a: [{ts: 2024-05-01 12:00:00}]}
              expect: {of_a: [{n: 1}]}
            - watermark: {b: 2024-05-01 09:01:00}
              expect: {of_b: [{n: 1}]}
        """);
  }

  @Test
  public void theWallClockDrivesArrivalTimesEarlyPanesAndProcessingTime() throws IOException {
    run(
        0,
        """
        sources:
          lines: {socket: {host: localhost, port: 1}, format: text, time: {clock: arrival}}
        steps:
          arrived: {from: lines, window: {type: fixed, size: 1m}, early: 10s, compute: {total: sum(line)}}
          processed: {from: lines, clock: processing, window: {type: fixed, size: 30s}, compute: {n: count(*)}}
        """,
        """
        tests:
          clocks:
            - clock: 2030-01-01 00:00:01
            - send: [1, 2]
            - wait: 11s
              expect: {arrived: [{pane: early, total: 3}]}
            - wait: 19s
              expect: {processed: [{window_start: 2030-01-01, n: 2}]}
            - clock: 2030-01-01 00:01:00
              expect: {arrived: [{pane: on_time, total: 3, window_end: 2030-01-01 00:01}]}
        """);
  }

  @Test
  public void mistakesInATestNameTheLineAndTheFix() throws IOException {
    assertMistake("- {end: true}", "expects nothing");
    assertMistake("- {end: true, expect: {total: []}}", "did you mean \"totals\"?");
    assertMistake("- {snd: []}", "did you mean \"send\"?");
    assertMistake("- {send: {ts: 1}}", "events go in a list");
    assertMistake("- {send: [], wait: 1s}", "exactly one of");
    assertMistake("[{end: true}, {wait: 1s}]", "nothing can follow end");
    assertMistake("[{watermark: 2024-01-02}, {watermark: 2024-01-01}]", "move it back");
  }

  private void assertMistake(String moves, String says) throws IOException {
    assertThat(
        run(2, TOTALS, "tests:\n  t:\n    " + moves),
        stringContainsInOrder("job.test.yaml:", says));
  }

  private String run(int expectedStatus, String job, String test) throws IOException {
    files.write("job.yaml", job);
    files.write("job.test.yaml", test);
    output.reset();
    int status = Main.execute("test", files.getRoot().toString());
    assertEquals(output.toString(UTF_8), expectedStatus, status);
    return output.toString(UTF_8);
  }
}
