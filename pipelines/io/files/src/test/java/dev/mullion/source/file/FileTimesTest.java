package dev.mullion.source.file;

import static java.time.ZoneOffset.UTC;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.column.BatchBuilder;
import dev.mullion.fixtures.SampleFolder.Scanned;
import dev.mullion.job.JobException;
import dev.mullion.row.Field;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.source.sequence.Mark;
import dev.mullion.source.sequence.Sequence;
import dev.mullion.time.TimeField;
import dev.mullion.time.TimeReader;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.apache.beam.sdk.util.CoderUtils;
import org.junit.Rule;
import org.junit.Test;

/** Times that depend on their file, or on several fields. */
public class FileTimesTest {
  @Rule public final SampleFiles files = new SampleFiles();

  @Test
  public void eachFileSettlesWhetherTheDayOrTheMonthComesFirst() throws IOException {
    files.write("a.csv", "ts\n04/03/2024\n31/02/2024\n03/03/2024\n03/19/2024\n");
    files.write("b.csv.gz", "ts\n04/03/2024\n19/03/2024\n");
    files.write("c.csv", "ts\n04/03/2024\n");
    Scanned scanned = files.scan("{file: '*.csv*', time: ts}");
    assertEquals(
        List.of(
            "2024-04-03T00", "2024-03-03T00", "2024-03-19T00", "2024-03-04T00", "2024-03-19T00"),
        hours(scanned));
    assertThat(scanned.rejected().get(0).message(), containsString("not a real time"));
    assertThat(scanned.rejected().get(1).message(), containsString("set the time's format"));
  }

  @Test
  public void aDateThatContradictsItsFileAsksForAFormat() throws IOException {
    Scanned scanned = read("a.csv", "ts\n19/03/2024\n03/20/2024\n", "ts");
    assertEquals(List.of("2024-03-19T00"), hours(scanned));
    assertThat(scanned.rejected().get(0).message(), containsString("set the time's format"));
  }

  @Test
  public void everyPieceAndEveryLaterStepReadsAFilesDatesAlike() throws Exception {
    files.write("a.csv", "ts,due\n19.03.2024,\n" + "04.03.2024 09:00,05.03.2024\n".repeat(100));
    FileRecords records = files.source("{file: a.csv, time: ts}").records(SampleFiles.demand(true));
    BatchBuilder out = new BatchBuilder();
    try (Sequence.Cursor cursor = records.open(records.cuts(1_000).get(0), Mark.END)) {
      cursor.next(out);
    }
    Row row = CoderUtils.clone(RowCoder.of(), out.row());
    TimeReader later = TimeReader.ofAnySpelling(UTC);
    assertEquals(Instant.parse("2024-03-04T09:00:00Z").toEpochMilli(), out.eventTime());
    assertEquals(out.eventTime(), later.read(row.get("ts")));
    assertEquals(Instant.parse("2024-03-05T00:00:00Z"), later.readExact(row.get("due")));
    assertEquals("{\"ts\":\"04.03.2024 09:00\",\"due\":\"05.03.2024\"}", row.toString());
  }

  @Test
  public void aDateInsideAnObjectKeepsItsFilesOrder() throws Exception {
    String first = "{\"m\":{\"ts\":\"04/03/2024\",\"n\":null}}";
    Scanned scanned = read("a.jsonl", first + "\n{\"m\":{\"ts\":\"19/03/2024\"}}\n", "m.ts");
    Row row = CoderUtils.clone(RowCoder.of(), scanned.events().get(0).value());
    assertEquals(
        Instant.parse("2024-03-04T00:00:00Z").toEpochMilli(),
        new TimeField(Field.named("m.ts"), TimeReader.ofAnySpelling(UTC)).read(row));
    assertEquals(first, row.toString());
  }

  @Test
  public void aDeclaredTimeIsSettledByItsFileToo() throws IOException {
    Scanned scanned =
        read(
            "a.csv",
            "ts,due\n2024-01-01,04/03/2024\n2024-01-01,19/03/2024\n",
            "ts, fields: {due: time}");
    assertEquals(Instant.parse("2024-03-04T00:00:00Z"), scanned.events().get(0).value().get("due"));
  }

  @Test
  public void aTimeMayBeSeveralFieldsOrAnExpression() throws IOException {
    files.write("a.csv", "d,t,n\n04/03/2024,9:30,1\n19/03/2024,10:30,2\n19/03/2024,,3\n");
    for (String time :
        List.of("[d, t]", "\"d || ' ' || t\"", "{field: [D, T], format: 'd/M/yyyy H:mm'}")) {
      Scanned scanned =
          SampleFiles.scan(
              files.source("{file: a.csv, time: " + time + "}"), SampleFiles.demand(false));
      assertEquals(time, List.of("2024-03-04T09", "2024-03-19T10"), hours(scanned));
      assertThat(scanned.rejected().get(0).message(), containsString("has no value"));
    }
    assertEquals(
        List.of("2024-05-06T09"), hours(read("a.jsonl", "{\"a\":{\"s\":857493000}}", "a.s + a.s")));
  }

  @Test
  public void anExpressionGivesEachYearOfALogThatRunsIntoJanuary() throws IOException {
    String time = "\"case when ts like 'Dec%' then '2023 ' else '2024 ' end || ts\"";
    assertEquals(
        List.of("2023-12-31T23", "2024-01-01T00"),
        hours(read("a.csv", "ts\nDec 31 23:59:59\nJan  1 00:00:01\n", time)));
  }

  @Test
  public void aFieldOfThatExactNameWins() throws IOException {
    for (String name : List.of("a-b", "Date (UTC)", "a/b", "order date")) {
      String time = "'" + name + "'";
      assertEquals(List.of("2024-05-06T00"), hours(read("a.csv", name + "\n2024-05-06\n", time)));
      assertEquals(
          List.of("2024-05-06T00"),
          hours(
              read("a.jsonl", "{\"a\":1714986001,\"b\":1,\"" + name + "\":\"2024-05-06\"}", time)));
    }
  }

  @Test
  public void aMistakeInTheTimeIsNamed() {
    for (List<String> mistake :
        List.of(
            List.of("event-tme", "did you mean \"event-time\""),
            List.of("[d, clock]", "no field \"clock\""),
            List.of("trim(e)", "no field \"e\""),
            List.of("trimm(d)", "nor is that an expression"))) {
      assertThat(
          assertThrows(JobException.class, () -> read("a.csv", "d,event-time\n", mistake.get(0)))
              .getMessage(),
          containsString(mistake.get(1)));
    }
  }

  private static List<String> hours(Scanned scanned) {
    return scanned.events().stream()
        .map(event -> Instant.ofEpochMilli(event.time()).toString().substring(0, 13))
        .toList();
  }

  private Scanned read(String name, String text, String time) throws IOException {
    files.write(name, text);
    return files.scan("{file: %s, time: %s}".formatted(name, time));
  }
}
