package dev.mullion.jobtest;

import static org.junit.Assert.assertEquals;

import dev.mullion.cli.Main;
import dev.mullion.fixtures.SampleFolder;
import java.io.IOException;
import org.junit.Rule;
import org.junit.Test;

/** {@code event_time} and computed keys, in running jobs. */
public class TimesInJobsTest {
  @Rule public final SampleFolder files = new SampleFolder();

  @Test
  public void stepsSeeTheEventsTimeAndComputeTheirKeys() throws IOException {
    files.write("shifts.csv", "hour,crew\n9,early\n");
    files.write(
        "job.yaml",
        """
        sources:
          orders: {file: orders.jsonl, time: ts, replay: true, lag: 0s}
        tables:
          shifts: {file: shifts.csv}
        steps:
          stamped: {from: orders, set: {at: event_time}}
          crewed: {from: orders, key: {hour: hour(due)}, lookup: {table: shifts}}
          hours:
            from: orders
            where: CAST(event_time AS VARCHAR) <> 'own'
            key: {who: lower(user)}
            window: {type: fixed, size: 1h}
            compute: {n: count(*)}
          best: {from: hours, key: {first: "substring(who, 1, 1)"}, top: {n: 1, by: n}}
        """);
    files.write(
        "job.test.yaml",
        """
        tests:
          hour:
            - send:
                - {ts: 2024-01-01 09:00, user: Ann, due: 2024-01-02 09:30}
                - {ts: 2024-01-01 09:01, user: ANN, due: never}
                - {ts: 2024-01-01 09:02, user: Al, due: 2024-01-02 10:30}
                - {ts: 2024-01-01 09:03, user: Al, due: never, event_time: own}
              expect:
                stamped:
                  - {at: 2024-01-01 09:00, event_time: null}
                  - {at: 2024-01-01 09:01}
                  - {at: 2024-01-01 09:02}
                  - {at: own}
                crewed: [{user: Ann, shifts_crew: early}, {user: Al, shifts_crew: null}]
                rejected: [{reason: bad_value}, {reason: bad_value}]
            - watermark: 2024-01-01 10:00
              expect:
                hours: [{who: ann, n: 2}, {who: al, n: 1}]
                best: [{who: ann, rank: 1}]
        """);

    assertEquals(0, Main.execute("test", files.getRoot().toString()));
  }
}
