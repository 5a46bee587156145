package dev.mullion.sink.jdbc;

import static dev.mullion.fixtures.SinkDriver.feed;
import static dev.mullion.fixtures.SinkDriver.result;
import static dev.mullion.fixtures.SinkDriver.run;
import static dev.mullion.sink.Result.Change.DROP;
import static dev.mullion.sink.Result.Change.PUT;
import static dev.mullion.sink.Result.Change.RETRACT;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertThrows;

import dev.mullion.fixtures.SinkDriver;
import dev.mullion.job.JobException;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.Sink;
import dev.mullion.sink.deliver.Destination;
import dev.mullion.sink.deliver.ShortIds;
import dev.mullion.transforms.event.Event;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.Rule;
import org.junit.Test;

public class JdbcSinkTest {
  private static final Feed SINGLE = feed(Feed.Panes.SINGLE, false);
  private static final Feed PANES = feed(Feed.Panes.ACCUMULATING, false);
  private static final Feed SESSIONS = feed(Feed.Panes.ACCUMULATING, true);
  private static final String IDS = "SELECT result_id || '=' || n FROM t ORDER BY 1";

  @Rule public final SqliteFile database = new SqliteFile();

  @Test
  public void withinARunAnOlderRevisionNeverWins() throws Exception {
    Sink run = sink();
    run(run, PANES, List.of(result(0, 10, 9, PUT), result(0, 10, 3, PUT), result(10, 20, 9, PUT)));
    run(run, PANES, List.of(result(0, 10, 5, PUT), result(10, 20, 5, DROP)));

    assertThat(database.query(IDS), contains("0-10=9", "10-20=9"));
  }

  @Test
  public void aLaterRunWinsWhateverItsRevisions() throws Exception {
    run(sink(), PANES, List.of(result(0, 10, 9, PUT), result(10, 20, 9, PUT)));
    run(sink(), PANES, List.of(result(0, 10, 5, PUT), result(10, 20, 5, DROP)));

    assertThat(database.query(IDS), contains("0-10=5"));
  }

  @Test
  public void aPartialSessionRemovesOnlyPartialOnesAndIsLeftOutWithinAWholeOne() throws Exception {
    run(
        sink(),
        SESSIONS,
        List.of(result(0, 30, 9, PUT), result(40, 50, 9, PUT), partial(result(55, 60, 1, PUT))));
    run(
        sink(),
        SESSIONS,
        List.of(
            partial(result(10, 30, 20, PUT)),
            partial(result(45, 70, 20, PUT)),
            partial(result(0, 5, 20, DROP))));
    assertThat(database.query(IDS), contains("0-30=9", "40-50=9", "45-70=20"));

    run(sink(), SESSIONS, List.of(result(40, 70, 2, PUT)));
    assertThat(database.query(IDS), contains("0-30=9", "40-70=2"));
  }

  @Test
  public void aJobsOwnFieldsNeverMarkARow() throws Exception {
    Layout layout = Layout.of("n", "partial", "result_partial");
    run(sink(), SINGLE, List.of(result(1, Row.of(layout, "whole", true, true))));
    run(sink(), SINGLE, List.of(partial(result(1, Row.of(layout, "part", false, true)))));

    assertThat(database.query("SELECT n || ' ' || partial FROM t"), contains("whole 1"));
  }

  /** Whole and partial rows, retractions and drops, in any order and over many runs. */
  @Test
  public void theTableAgreesWithANaiveOne() throws Exception {
    record Stored(int run, Result result) {}
    database.execute("CREATE TABLE t (result_id text PRIMARY KEY, partial)");
    Random random = new Random(1);
    Map<String, Stored> expected = new TreeMap<>();
    for (int run = 0; run < 20; run++) {
      JdbcSink sink = sink();
      sink.prepare(PANES);
      Destination.Connection connection = sink.destination(PANES).open();
      for (int i = 0; i < 15; i++) {
        int start = random.nextInt(3);
        Result.Change change = List.of(PUT, PUT, PUT, DROP, RETRACT).get(random.nextInt(5));
        Event<Result> whole = result(start, 9, random.nextInt(6), change);
        Event<Result> event = random.nextBoolean() ? partial(whole) : whole;
        connection.send(List.of(event));

        Result next = event.value();
        Stored old = expected.get(start + "-9");
        boolean wins =
            old == null
                || (old.result().partial() == next.partial()
                    ? old.run() < run || old.result().revision() <= next.revision()
                    : !next.partial());
        if (wins) {
          expected.put(start + "-9", new Stored(run, next));
          expected.values().removeIf(stored -> stored.result().change() != PUT);
        }
        assertThat(
            database.query(
                "SELECT result_id || ' ' || revision || ' ' || quote(partial) FROM t ORDER BY 1"),
            is(
                expected.entrySet().stream()
                    .map(
                        row ->
                            "%s %d %s"
                                .formatted(
                                    row.getKey(),
                                    row.getValue().result().revision(),
                                    row.getValue().result().partial() ? "1" : "NULL"))
                    .toList()));
      }
      connection.close();
    }
  }

  @Test
  public void aRenamedTableOfSessionsLeavesItsNameFree() throws Exception {
    run(sink(), SESSIONS, List.of(result(0, 10, 1, PUT)));
    database.execute("ALTER TABLE t RENAME TO last_year");
    run(sink(), SESSIONS, List.of(result(20, 30, 1, PUT)));

    assertThat(database.query(IDS), contains("20-30=1"));
    assertThat(
        database.query(
            "SELECT tbl_name FROM sqlite_master WHERE sql LIKE 'CREATE INDEX%' ORDER BY 1"),
        contains("last_year", "t"));
  }

  @Test
  public void aRetractionOrADroppedPaneRemovesTheRow() throws Exception {
    run(sink(), PANES, List.of(result(0, 1, 1, PUT), result(1, 2, 1, PUT), result(2, 3, 1, PUT)));
    run(sink(), PANES, List.of(result(0, 1, 2, RETRACT), result(1, 2, 2, DROP)));

    assertThat(database.query(IDS), contains("2-3=1"));
  }

  @Test
  public void aSessionRemovesThePanesThatACrashLeftUnderOtherBounds() throws Exception {
    run(
        sink(),
        SESSIONS,
        List.of(result(0, 10, 1, PUT), result(25, 30, 1, PUT), result(40, 50, 1, PUT)));
    run(
        sink(),
        SESSIONS,
        List.of(result(0, 25, 4, PUT), result(5, 15, 2, RETRACT), result(40, 60, 4, DROP)));

    assertThat(database.query(IDS), contains("0-25=4", "25-30=1"));
  }

  @Test
  public void anOldPaneFromAPausedWorkerLeavesTheSessionThatGrewFromIt() throws Exception {
    Sink sink = sink();
    run(sink, SESSIONS, List.of(result(0, 25, 8, PUT)));
    run(sink, SESSIONS, List.of(result(0, 10, 4, PUT)));
    run(sink, SESSIONS, List.of(result(0, 10, 7, RETRACT)));

    assertThat(database.query(IDS), contains("0-25=8"));
  }

  @Test
  public void aCorrectionOfARowWithoutPanesNeedsNoColumn() throws Exception {
    Sink sink = sink();
    run(sink, SINGLE, List.of(result(0, 1, 0, PUT), result(1, 2, 0, PUT)));
    run(sink, SINGLE, List.of(result(0, 1, 1, PUT), result(1, 2, 1, RETRACT)));

    assertThat(database.query(IDS), contains("0-1=1"));
    assertThat(
        database.query("SELECT name FROM pragma_table_info('t') ORDER BY 1"),
        contains("n", "result_id"));
  }

  @Test
  public void columnsComeWithTheirFirstValueAndAllTextStaysText() throws Exception {
    Layout layout = Layout.of("x\"; DROP TABLE t; --", "code", "total");
    run(sink(), SINGLE, List.of(result(1, Row.of(layout, "it's", "007", null))));
    run(sink(), SINGLE, List.of(result(2, Row.of(layout, null, "8", new BigDecimal("2.50")))));

    assertThat(database.query("SELECT \"x\"\"; DROP TABLE t; --\" FROM t"), contains("it's", null));
    assertThat(database.query("SELECT code FROM t"), contains("007", "8"));
    assertThat(database.query("SELECT result_id FROM t WHERE total > 2"), contains("2-2"));
  }

  @Test
  public void aUsersOwnTableIsUsedAsItIsAndARefusalWithNowhereToGoFailsTheJob() throws Exception {
    database.execute("CREATE TABLE t (RESULT_ID text PRIMARY KEY, N integer CHECK (N < 5))");
    run(sink(), SINGLE, List.of(result(0, 1, 4, PUT)));
    RuntimeException failure =
        assertThrows(
            RuntimeException.class,
            () -> run(sink(), SINGLE, List.of(result(1, 2, 1, PUT), result(2, 3, 5, PUT))));

    assertThat(failure.getMessage(), containsString("CHECK constraint failed"));
    assertThat(database.query(IDS), contains("0-1=4", "1-2=1"));
  }

  @Test
  public void aLongIdIsCutToFitAnIndexAndStaysItsOwn() {
    String key = "\u20ac".repeat(5_000);

    assertThat(ShortIds.shorten("short"), is("short"));
    assertThat(ShortIds.shorten(key + "a").length(), is(600));
    assertThat(ShortIds.shorten(key + "a"), is(not(ShortIds.shorten(key + "b"))));
  }

  @Test
  public void discardingPanesAreRefused() {
    JobException refusal =
        assertThrows(JobException.class, () -> sink().check(feed(Feed.Panes.DISCARDING, false)));
    assertThat(refusal.getMessage(), containsString("panes: accumulating"));
  }

  private JdbcSink sink() {
    return (JdbcSink)
        SinkDriver.sink(JdbcSink::new, "jdbc: {url: '" + database.url() + "', table: t}");
  }

  private static Event<Result> partial(Event<Result> event) {
    Result whole = event.value();
    Map<String, Object> fields = new LinkedHashMap<>(whole.row().toMap());
    fields.put(fields.containsKey("partial") ? "result_partial" : "partial", true);
    return event.withValue(new Result(Row.fromMap(fields), whole.revision(), whole.change(), true));
  }
}
