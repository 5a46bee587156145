package dev.mullion.source.file;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;

import dev.mullion.fixtures.SampleFolder;
import dev.mullion.format.CaseTwins;
import dev.mullion.format.RecordParser;
import dev.mullion.format.UnreadableException;
import dev.mullion.job.JobException;
import dev.mullion.row.Rejected;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.Rule;
import org.junit.Test;

public class DeclaredFieldsTest {
  @Rule public final SampleFiles files = new SampleFiles();

  private SampleFolder.Scanned scan(String name, String text, String settings, String... named)
      throws IOException {
    files.write(name, text.replace('\'', '"'));
    return files.scan("{file: %s, %s}".formatted(name, settings), named);
  }

  @Test
  public void eachTypeIsReadAlikeByTheScannerAndTheParser() throws IOException {
    String row = "1704067200;007;1,50;0,10000000000000001;Yes;2024-01-01 09:00;";
    var read =
        scan(
            "a.csv",
            "ts;i;d;f;b;t;z\n" + row + "01\n" + row + "é\n",
            "decimal: ',', time: {field: ts, zone: Asia/Tokyo}, fields: {i: integer, d: decimal, f: double, b: boolean, t: time, z: text}");
    String typed =
        "{'ts':'1704067200','i':7,'d':1.50,'f':0.1,'b':true,'t':'2024-01-01T00:00:00Z','z':'%s'}";
    assertThat(read.rows(), contains(typed.formatted("01"), typed.formatted("é")));
  }

  @Test
  public void aValueThatDoesNotFitRejectsItsRowThoughNoStepNamesIt() throws IOException {
    files.write(
        "a.jsonl",
        "{'i':1.5}\n{'b':2}\n{'t':'soon'}\n{'z':[1]}\n{'f':1e999}\n{'i':2.0}\n{}\n"
            .replace('\'', '"'));
    var source =
        files.source(
            "{file: a.jsonl, time: {clock: arrival}, fields: {i: integer, b: boolean, t: time, z: text, f: double}}");
    var read = SampleFiles.scan(source, SampleFiles.demand(false));
    assertThat(read.rows(), contains("{'i':2}", "{}"));
    assertEquals(
        Collections.nCopies(5, Rejected.Reason.BAD_VALUE),
        read.rejected().stream().map(Rejected::reason).toList());
    assertThat(
        read.rejected().get(0).message(), containsString("i is 1.5, which is not an integer"));
  }

  @Test
  public void aDeclaredFieldMayBeAbsentOrNestedButTheTimeMayNotBeAbsent() throws IOException {
    String settings = "time: ts, fields: {ts: time, u.id: text, gone: integer}";
    assertThat(
        scan("a.jsonl", "{'ts':1704067200,'u':{'id':7,'n':1}}", settings, "gone").rows(),
        contains("{'ts':'2024-01-01T00:00:00Z','u':{'id':'7','n':1}}"));
    assertThat(scan("a.csv", "ts\n1704067200", settings, "gone").events().size(), is(1));
    assertThrows(JobException.class, () -> scan("b.csv", "gone\n1", settings));
  }

  @Test
  public void nullsAreWholeCellsOfCsv() throws IOException {
    String settings = "time: ts, nulls: [NA, '-']";
    assertThat(
        scan("a.csv", "ts,a,b\n1704067200,NA,-1\n1704067200,'-',é\n", settings).rows(),
        contains("{'ts':'1704067200','a':null,'b':'-1'}", "{'ts':'1704067200','a':null,'b':'é'}"));
    assertThat(
        assertThrows(RuntimeException.class, () -> scan("a.jsonl", "{'ts':1}", settings))
            .getMessage(),
        containsString("remove nulls"));
  }

  @Test
  public void twoSpellingsAreTwoFieldsIfARecordHasBothOrTheJobNamesBoth() throws IOException {
    String clock = "time: {clock: arrival}";
    assertThat(
        values(scan("a.jsonl", "{'q':1}\n{'q':2,'Q':3}\n{'q':4,'é':0}", clock, "Q"), "Q"),
        is("[null, 3, null]"));
    assertThat(
        values(scan("a.jsonl", "{'d':{'q':1}}\n{'d':{'q':2,'Q':3}}", clock, "d.Q"), "d.Q"),
        is("[null, 3]"));
    assertThat(values(scan("a.jsonl", "{'q':1}\n{'Q':3}", clock, "Q", "q"), "Q"), is("[null, 3]"));
    assertThat(values(scan("a.jsonl", "{'q':1}\n{'Q':3}", clock, "Q"), "Q"), is("[1, 3]"));
    assertThat(
        assertThrows(JobException.class, () -> scan("a.jsonl", "{'q':1}", clock, "q", "Q"))
            .getMessage(),
        containsString("no field \"Q\""));
  }

  @Test
  public void aStreamLearnsTwinsFromItsFirstRecords() throws UnreadableException {
    RecordParser parser = CaseTwins.learning(RecordParser.json(), List.of("Q"), Set.of());
    parser.parse("{\"q\":1,\"Q\":2}");
    assertNull(parser.parse("{\"q\":1}").get("Q"));
  }

  private static String values(SampleFolder.Scanned read, String field) {
    return read.events().stream().map(event -> event.value().get(field)).toList().toString();
  }
}
