package dev.mullion.jobfile;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.job.JobException;
import java.util.Map;
import org.junit.Test;

/** Types flow from step to step, and a mistake in one is placed. */
public class FieldTypesTest {
  private static final String WINDOW =
      "w: {from: batch, key: {h: hour(ts)}, window: {type: fixed, size: 1h}, compute: {n: count(*), t: max(event_time + INTERVAL '1' DAY), s: last(CAST(x AS VARCHAR))}}";

  private static void refused(String message, String... steps) {
    var thrown = assertThrows(JobException.class, () -> Plans.withSteps(steps));
    assertThat(thrown.getMessage(), containsString("job.yaml:" + (5 + steps.length)));
    assertThat(thrown.getMessage(), containsString(message));
  }

  @Test
  public void aWindowsFieldsHaveTypes() {
    refused("window_end is a time", WINDOW, "b: {from: w, where: window_end > 5}");
    refused("h is a number", WINDOW, "b: {from: w, set: {d: day(h)}}");
    refused("s is text", WINDOW, "b: {from: w, running: {ttl: 1d}, compute: {z: sum(s)}}");
    refused(
        "t is a time",
        WINDOW,
        "b: {from: w, window: {type: session, gap: {seconds: t}}, compute: {z: count(*)}}");
    refused("n is a number", WINDOW, "b: {from: w, explode: {i: n}}");
    refused("event_time is a time", WINDOW, "b: {from: w, set: {z: event_time * 2}}");
  }

  @Test
  public void theyPassThroughLaterSteps() {
    refused(
        "d_began_2h is a time",
        WINDOW,
        "b: {from: w, select: [h, t]}",
        "c: {from: b, set: {u: t}}",
        "d: {from: c, trailing: [1h, 2h], compute: {k: count(*), began: first(u)}}",
        "e: {from: batch, join: {with: d, between: [0s, 1h]}}",
        "f: {from: e, where: d_k_2h > 1 AND d_began_2h > 1}");
  }

  @Test
  public void aSourceGivesItsDeclaredTypesAndItsTimeField() {
    String job =
        """
        sources:
          in: {file: a.csv, time: {field: ts, format: d/M/yyyy}, fields: {zip: text, due: time}}
        tables:
          shops: {file: shops.csv}
        steps:
          a: {from: in, key: zip, lookup: {table: shops}}
          b: {from: a, key: zip, window: {type: global}, compute: {t: last(ts), due: min(due)}}
          c: {from: b, where: FIELD > 1}
        """;
    Map.of("zip", "zip is text", "t", "t is a time", "due", "due is a time")
        .forEach(
            (field, message) ->
                assertThat(
                    assertThrows(JobException.class, () -> Plans.of(job.replace("FIELD", field)))
                        .getMessage(),
                    containsString("job.yaml:8: where: " + message)));
  }

  @Test
  public void aTableGivesItsDeclaredTypes() {
    String job =
        """
        sources: {in: {file: a.csv, time: ts}}
        tables: {shops: {file: shops.csv, fields: {zip: text}}}
        steps:
          a: {from: in, key: id, lookup: {table: shops}}
          b: {from: a, where: shops_zip > 1}
        """;
    assertThat(
        assertThrows(JobException.class, () -> Plans.of(job)).getMessage(),
        containsString("job.yaml:5: where: shops_zip is text"));
  }

  @Test
  public void aReplacedFieldHasItsNewType() {
    refused(
        "n is a time",
        WINDOW,
        "b: {from: w, set: {t: n, n: t}}",
        "c: {from: b, where: t > 1 AND n > 1}");
  }

  @Test
  public void aComputedKeyIsPartOfTheStatesMeaning() {
    var settings = Plans.withSteps(WINDOW).steps().get(0).fingerprint().settings();
    assertEquals("{h: hour(ts)}", settings.get("key"));
  }

  @Test
  public void aComputedKeyNeedsANameOfItsOwn() {
    refused("already have the field", WINDOW.replace("{h:", "{window_start:"));
    refused("already have the field", WINDOW.replace("{h:", "{n:"));
  }
}
