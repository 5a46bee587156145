package dev.mullion.sink.jdbc;

import static dev.mullion.sink.Result.Change.DROP;
import static dev.mullion.sink.Result.Change.PUT;
import static dev.mullion.sink.Result.Change.RETRACT;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.expr.Type;
import dev.mullion.fixtures.SinkDriver;
import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.deliver.Destination;
import dev.mullion.sink.deliver.RefusedRowsException;
import dev.mullion.time.TimeReader;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.junit.Rule;
import org.junit.Test;

/** Tables with {@code key}, and the types of new columns. */
public class KeyedTableTest {
  private static final Layout LAYOUT = Layout.of("card", "n");
  private static final Feed SINGLE = feed(Feed.Panes.SINGLE, false);
  private static final Feed PANES = feed(Feed.Panes.ACCUMULATING, false);

  @Rule public final SqliteFile database = new SqliteFile();

  @Test
  public void eachKeyEndsWithItsLatestWholeRowInAnyOrderOfArrival() throws Exception {
    Comparator<Event<Result>> precedence =
        Comparator.<Event<Result>, Boolean>comparing(result -> !result.value().partial())
            .thenComparingLong(Event::time)
            .thenComparing(Event::position);
    for (int seed = 0; seed < 8; seed++) {
      Random random = new Random(seed);
      List<Event<Result>> results = new ArrayList<>();
      Map<String, Event<Result>> latest = new TreeMap<>();
      for (int i = 0; i < 40; i++) {
        String card = "c" + random.nextInt(8);
        Result result = new Result(Row.of(LAYOUT, card, "" + i), 0, PUT, random.nextBoolean());
        results.add(
            Event.live(result, random.nextInt(4) - 2, Position.of(random.nextInt(3) - 1, i)));
        latest.merge(card, results.get(i), BinaryOperator.maxBy(precedence));
      }
      Collections.shuffle(results, random);
      database.execute("DROP TABLE IF EXISTS t");
      Destination.Connection table = open(SINGLE, "card");
      for (int from = 0; from < results.size(); from += 5) {
        table.send(results.subList(from, from + 5));
      }
      table.close();

      assertEquals(
          "seed " + seed,
          latest.entrySet().stream()
              .map(e -> e.getKey() + "=" + e.getValue().value().row().get("n"))
              .toList(),
          rows());
    }
  }

  @Test
  public void aRetractionRemovesOnlyItsOwnResult() throws Exception {
    send(
        PANES,
        pane("a", 10, 0, PUT),
        pane("a", 20, 0, PUT),
        pane("b", 30, 0, PUT),
        pane("a", 10, 1, PUT),
        pane("a", 10, 2, RETRACT),
        pane("b", 30, 1, DROP));

    assertEquals(List.of("a=20.0"), rows());
  }

  @Test
  public void aPaneReplacesOnlyOlderOnesAndLeavesNoRowUnderItsFormerKey() throws Exception {
    send(
        PANES,
        pane("a", 10, 1, PUT),
        pane("a", 10, 0, PUT),
        pane("b", 20, 0, PUT),
        pane("c", 20, 1, PUT));

    assertEquals(List.of("a=10.1", "c=20.1"), rows());
  }

  @Test
  public void correctionsOfRowsWithoutPanesMaySwapTheirKeys() throws Exception {
    Position first = Position.of(0, 1);
    Position second = Position.of(0, 2);
    Destination.Connection table = open(SINGLE, "card");
    table.send(
        List.of(
            pane("a", 10, 0, PUT).withPosition(first), pane("b", 10, 0, PUT).withPosition(second)));
    table.send(
        List.of(
            pane("b", 10, 1, PUT).withPosition(first), pane("a", 10, 1, PUT).withPosition(second)));
    table.close();

    assertEquals(List.of("a=10.1", "b=10.1"), rows());
  }

  @Test
  public void aMergedSessionReplacesItsPartsBeforeTheyAreRetracted() throws Exception {
    Event<Result> part = pane("a", 30, 5, PUT).withPosition(Position.of(20, 30));
    Event<Result> merged = pane("a", 30, 0, PUT).withPosition(Position.of(0, 30));
    send(
        feed(Feed.Panes.ACCUMULATING, true),
        part,
        merged,
        pane("a", 30, 6, RETRACT).withPosition(part.position()));

    assertEquals(List.of("a=30.0"), rows());
  }

  @Test
  public void aLaterRunCorrectsARowButDoesNotGoBackInTime() throws Exception {
    send(PANES, pane("a", 10, 9, PUT), pane("b", 30, 0, PUT));
    send(PANES, pane("a", 10, 1, PUT), pane("b", 20, 0, PUT));

    assertEquals(List.of("a=10.1", "b=30.0"), rows());
  }

  @Test
  public void equalNumbersAreOneKeyAndAFieldThatTheLatestRowLacksIsNull() throws Exception {
    send(
        SINGLE,
        SinkDriver.result(1, Row.of(LAYOUT, new BigDecimal("70.0"), "old")),
        SinkDriver.result(2, Row.of(Layout.of("card"), new BigDecimal("70"))));

    assertEquals(List.of("70=null"), rows());
  }

  @Test
  public void whatCannotBeAKeyIsRefused() throws Exception {
    assertThat(
        assertThrows(JobException.class, () -> open(SINGLE, "cart")).getMessage(),
        containsString("no field \"cart\""));
    assertThat(
        assertThrows(
                RefusedRowsException.class,
                () -> send(SINGLE, SinkDriver.result(1, Row.of(LAYOUT, null, "x"))))
            .getMessage(),
        containsString("its key card is null"));

    database.execute("DROP TABLE t");
    database.execute("CREATE TABLE t (result_id text PRIMARY KEY, card text)");
    assertThat(
        assertThrows(RunException.class, () -> open(SINGLE, "card")).getMessage(),
        containsString("unique on (card)"));
    assertEquals(List.of("2"), database.query("SELECT count(*) FROM pragma_table_info('t')"));
  }

  @Test
  public void aSourcesTimeIsATimeInANewColumnAndStaysAsWrittenInAnOldOne() throws Exception {
    Type time = Type.ANY.readBy(TimeReader.ofFormat("dd.MM.yyyy HH:mm", ZoneId.of("Europe/Oslo")));
    Feed feed = SINGLE.withTypes(Map.of("old", time, "ts", time));
    database.execute("CREATE TABLE t (card text PRIMARY KEY, old)");
    send(
        feed,
        SinkDriver.result(
            1,
            Row.of(Layout.of("card", "old", "ts"), "a", "04.03.2024 10:00", "04.03.2024 10:00")));
    send(
        feed,
        SinkDriver.result(
            2,
            Row.of(Layout.of("card", "old", "ts"), "b", "05.03.2024 10:00", "05.03.2024 10:00")));

    assertEquals(
        List.of("04.03.2024 10:00 2024-03-04T09:00:00Z", "05.03.2024 10:00 2024-03-05T09:00:00Z"),
        database.query("SELECT old || ' ' || ts FROM t ORDER BY card"));
  }

  private static Feed feed(Feed.Panes panes, boolean sessions) {
    return SinkDriver.feed(panes, sessions).withFields(LAYOUT.names());
  }

  /** A pane of the result that ends at {@code end}, whose {@code n} is "end.revision". */
  private static Event<Result> pane(String card, long end, long revision, Result.Change change) {
    Row row = Row.of(LAYOUT, card, end + "." + revision);
    return Event.live(new Result(row, revision, change), end, Position.of(end - 10, end));
  }

  /** One run, with each result in a batch of its own. */
  @SafeVarargs
  private void send(Feed feed, Event<Result>... results) throws Exception {
    Destination.Connection table = open(feed, "card");
    try {
      for (Event<Result> result : results) {
        table.send(List.of(result));
      }
    } finally {
      table.close();
    }
  }

  private Destination.Connection open(Feed feed, String key) throws Exception {
    var sink =
        (JdbcSink)
            SinkDriver.sink(
                JdbcSink::new,
                "jdbc: {url: '%s', table: t, key: [%s]}".formatted(database.url(), key));
    sink.check(feed);
    sink.prepare(feed);
    return sink.destination(feed).open();
  }

  private List<String> rows() throws SQLException {
    return database.query("SELECT card || '=' || coalesce(n, 'null') FROM t ORDER BY card");
  }
}
