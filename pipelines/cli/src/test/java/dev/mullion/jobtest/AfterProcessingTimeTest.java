package dev.mullion.jobtest;

import static org.junit.Assert.assertEquals;

import dev.mullion.cli.Main;
import dev.mullion.fixtures.SampleFolder;
import java.io.IOException;
import org.junit.Rule;
import org.junit.Test;

/** Steps after {@code clock: processing}, on a source whose watermark stands still in the past. */
public class AfterProcessingTimeTest {
  @Rule public final SampleFolder files = new SampleFolder();

  @Test
  public void theyAnswerAsSoonAsTheStepBeforeHas() throws IOException {
    files.write(
        "job.yaml",
        """
        sources:
          orders: {socket: {host: localhost, port: 1}, format: jsonl, time: ts, lag: 1s}
        steps:
          counts: {from: orders, clock: processing, key: user, window: {type: fixed, size: 10s}, compute: {n: count(*)}}
          leader: {from: counts, top: {n: 1, by: n}}
          minutes: {from: counts, window: {type: fixed, size: 1m}, compute: {total: sum(n)}}
          now: {from: orders, clock: processing}
          arrived: {from: now, window: {type: fixed, size: 1m}, compute: {n: count(*)}}
        """);
    files.write(
        "job.test.yaml",
        """
        tests:
          chain:
            - clock: 2030-01-01 00:00:01
            - send: [{ts: 2020-01-01, user: ann}, {ts: 2020-01-01, user: bob}, {ts: 2020-01-01, user: ann}]
            - wait: 9s
              expect: {leader: [{user: ann, n: 2}]}
            - wait: 49s
            - wait: 1s
              expect: {minutes: [{window_start: 2030-01-01, total: 3}], arrived: [{window_start: 2030-01-01, n: 3}]}
          before the source has a watermark:
            - clock: 2030-01-01 00:00:01
            - send: [{ts: 2040-01-01, user: ann}]
            - wait: 9s
              expect: {leader: [{user: ann, n: 1}]}
        """);

    assertEquals(0, Main.execute("test", files.getRoot().toString()));
  }
}
