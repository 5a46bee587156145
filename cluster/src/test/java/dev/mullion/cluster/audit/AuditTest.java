package dev.mullion.cluster.audit;

import static dev.mullion.cluster.audit.Outlet.Medium.FILES;
import static dev.mullion.cluster.audit.Outlet.Medium.FILES_ONCE;
import static dev.mullion.cluster.audit.Outlet.Medium.HTTP;
import static dev.mullion.cluster.audit.Outlet.Medium.TABLE;
import static dev.mullion.cluster.audit.Outlet.Medium.TOPIC;
import static dev.mullion.cluster.audit.Outlet.Medium.TOPIC_ONCE;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.startsWith;

import dev.mullion.cluster.audit.Outlet.Medium;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/**
 * One user's events 0 to 3, of which the last is behind the watermark. The step {@code visits} has
 * a gap of one second, and says that it was late.
 */
public class AuditTest {
  private static final Instant START = Instant.parse("2024-03-01T09:00:00Z");
  private static final String FIRST = session(0, 1_500, 0, 1);
  private static final String SECOND = session(5_000, 6_000, 2);

  /** What the first session would have been, had the step taken the last event. */
  private static final String LONGER = session(0, 2_200, 0, 1, 3);

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private final List<String> input =
      new ArrayList<>(List.of(event(0, 0), event(1, 500), event(2, 5_000), event(3, 1_200)));
  private final List<String> late = new ArrayList<>(List.of(late("visits", 3, "late", 4_000)));

  @Test
  public void theRightRowsPassInEverySink() throws IOException {
    for (Medium medium : Medium.values()) {
      assertThat(audit("visits", medium, FIRST, SECOND), is(empty()));
    }
  }

  @Test
  public void aBorderlineEventMayAsWellBeCounted() throws IOException {
    late.set(0, late("deduped", 3, "late", 4_000));
    assertThat(audit("visits", TOPIC, LONGER, SECOND), is(empty()));
  }

  @Test
  public void aLostRowIsMissingAndItsEventIsNowhere() throws IOException {
    assertThat(
        audit("visits", TABLE, FIRST),
        contains(startsWith("MISSING"), containsString("event 2 is neither counted nor")));
  }

  @Test
  public void anEventCountedTwiceMakesAWrongRow() throws IOException {
    assertThat(
        audit("visits", TOPIC, session(0, 1_500, 0, 1, 1), SECOND),
        contains(startsWith("WRONG"), containsString("event 1 is counted, and is also")));
  }

  @Test
  public void aSessionFromBeforeACrashContradictsUnlessItIsRetracted() throws IOException {
    assertThat(
        audit("visits", HTTP, LONGER, FIRST, SECOND),
        hasItem(startsWith("CONTRADICTED visits_http: there is no such result")));
    assertThat(audit("visits", HTTP, retraction(LONGER), LONGER, FIRST, SECOND), is(empty()));
  }

  @Test
  public void aTopicsLastRecordWinsWhateverItsRevision() throws IOException {
    assertThat(
        audit("visits", TOPIC, retraction(LONGER), LONGER, FIRST, SECOND),
        hasItem(startsWith("CONTRADICTED")));
  }

  @Test
  public void anEventBothCountedAndLateIsMisplaced() throws IOException {
    assertThat(
        audit("visits", FILES, LONGER, SECOND),
        hasItem(startsWith("MISPLACED visits_files: the event 3 is counted, and is also")));
  }

  @Test
  public void twoContentsOfOneRevisionContradict() throws IOException {
    assertThat(
        audit("visits", FILES, FIRST, session(0, 1_500, 0), SECOND),
        contains(startsWith("CONTRADICTED visits_files: one revision")));
  }

  @Test
  public void oneResultUnderTwoIdsContradicts() throws IOException {
    assertThat(
        audit("visits", TABLE, FIRST, FIRST.replace("'visit ", "'other "), SECOND),
        hasItem(startsWith("CONTRADICTED visits_table: one result")));
  }

  @Test
  public void onlyExactlyOnceForbidsARepeat() throws IOException {
    for (Medium medium : List.of(TOPIC, FILES, HTTP)) {
      assertThat(audit("visits", medium, FIRST, SECOND, FIRST), is(empty()));
    }
    for (Medium medium : List.of(TOPIC_ONCE, FILES_ONCE)) {
      assertThat(audit("visits", medium, FIRST, SECOND, FIRST), contains(startsWith("REPEATED")));
    }
  }

  @Test
  public void aWindowThatEndsOnAnEarlyPaneIsMissing() throws IOException {
    late.set(0, late("sessions", 3, "late", 4_000));
    assertThat(
        audit("sessions", TOPIC, FIRST, SECOND.replace("{", "{'pane':'early',")),
        contains(startsWith("MISSING sessions_topic: the window has closed")));
  }

  @Test
  public void anEventWithinTheLagIsNeverLate() throws IOException {
    input.add(event(4, 4_000));
    late.add(late("visits", 4, "late", 4_500));
    assertThat(audit("visits", TOPIC, FIRST, SECOND), contains(containsString("was on time")));
  }

  @Test
  public void aHopelessEventIsAlwaysLate() throws IOException {
    input.add(event(4, -3_600_000));
    assertThat(
        audit("visits", TOPIC, session(-3_600_000, -3_599_000, 4), FIRST, SECOND),
        hasItem(startsWith("MISPLACED visits: the event 4")));
  }

  @Test
  public void aStepCannotReportAnEventThatItNeverRead() throws IOException {
    late.add(late("rolled", 3, "late", 4_000));
    assertThat(audit("visits", TOPIC, FIRST, SECOND), contains(startsWith("MISPLACED rolled")));
  }

  @Test
  public void aPartlyLateEventCountsInTheWindowsThatItsWatermarkLeftOpen() throws IOException {
    late.add(late("sliding", 3, "partly_late", 2_000));
    String[] rows = {
      sliding(-4_000, 2, 1),
      sliding(-2_000, 3, 4),
      sliding(0, 4, 6),
      sliding(2_000, 1, 2),
      sliding(4_000, 1, 2)
    };
    assertThat(audit("sliding", TOPIC, rows), is(empty()));

    late.set(1, late("sliding", 3, "partly_late", 4_000));
    assertThat(audit("sliding", TOPIC, rows), contains(startsWith("WRONG")));

    late.set(1, late("sliding", 3, "late", 4_000));
    assertThat(audit("sliding", TOPIC, rows), hasItem(containsString("does not bear out")));
  }

  @Test
  public void everySinkOfLateEventsMustAgree() throws IOException {
    assertThat(
        audit("late", HTTP, late("visits", 2, "late", 4_000)),
        contains(startsWith("CONTRADICTED late_http"), startsWith("MISSING late_http")));
  }

  @Test
  public void eachBadRecordMustBeRejected() throws IOException {
    input.add("0 4 {'id':4");
    input.add("0 5 {'id':5,'ts':'soon'}");
    input.add(event(6, 6_000).replace("'price':1", "'price':'much'"));
    assertThat(
        audit("rejected", TABLE, "{'origin':'orders/0@4','reason':'unreadable'}"),
        contains(
            "MISSING rejected_table: origin=orders/0@5 reason=bad_time",
            "MISSING rejected_table: origin=orders/0@6 reason=bad_value"));
  }

  @Test
  public void anEmptySinkProvesNothing() throws IOException {
    assertThat(audit("rejected", TABLE), contains(startsWith("UNTESTED")));
  }

  private List<String> audit(String from, Medium medium, String... rows) throws IOException {
    Evidence evidence = new Evidence(folder.newFolder().toPath());
    Outlet witness = new Outlet("late", TOPIC_ONCE);
    Outlet outlet = new Outlet(from, medium);
    Files.write(evidence.inputFile(), json(input));
    Files.write(evidence.fileOf(witness), json(late));
    Files.write(evidence.fileOf(outlet), json(List.of(rows)));
    return Audit.of(evidence, List.of(witness, outlet)).findings().stream()
        .map(Finding::toString)
        .toList();
  }

  private static List<String> json(List<String> lines) {
    return lines.stream().map(line -> line.replace('\'', '"')).toList();
  }

  private static String event(int id, long time) {
    return "0 %d {'id':%d,'ts':'%s','kind':'order','user':'u','till':'t','amount':1,'price':1}"
        .formatted(id, id, at(time));
  }

  private static String late(String step, int id, String reason, long watermark) {
    return "{'result_id':'%s %d','step':'%s','origin':'orders/0@%d','reason':'%s','watermark':'%s'}"
        .formatted(step, id, step, id, reason, at(watermark));
  }

  private static String session(long start, long end, int... ids) {
    return "{'result_id':'visit %d %d','user':'u','window_start':'%s','window_end':'%s','ids':%s}"
        .formatted(start, end, at(start), at(end), Arrays.toString(ids));
  }

  private static String sliding(long start, int count, int idSum) {
    return "{'result_id':'%d','user':'u','window_start':'%s','window_end':'%s','n':%d,'id_sum':%d}"
        .formatted(start, at(start), at(start + 6_000), count, idSum);
  }

  private static String retraction(String row) {
    return row.replace("{", "{'pane':'retract','revision':1,");
  }

  private static Instant at(long millis) {
    return START.plusMillis(millis);
  }
}
