package dev.mullion.source.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.endsWith;
import static org.hamcrest.Matchers.stringContainsInOrder;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.fixtures.SampleFolder.Scanned;
import dev.mullion.format.RecordText;
import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Rejected;
import dev.mullion.row.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

public class CsvReadingTest {
  private static final String SOURCE = "{file: a.csv, time: {field: ts, format: epoch_ms}%s}";

  @Rule public final SampleFiles files = new SampleFiles();

  @Test
  public void filesAsPeopleSaveThemGiveTheCleanFilesRows() throws IOException {
    for (String text :
        List.of(
            "key,ts,n\nZoë,1,007\nb c,2,\n",
            "key,ts,n\r\nZoë,1,007\r\nb c,2,",
            "key,ts,n\rZoë,1,007\rb c,2,\r",
            "\ufeffkey;ts;n\nZoë;1;007\nb c;2;\n",
            "key\tts\tn\nZoë\t1\t007\nb c\t2\t\n",
            "key|ts|n\nZoë|1|007\nb c|2|\n",
            "\"key\",\"ts\",\"n\"\n\"Zoë\",\"1\",\"007\"\n\"\",\"\",\"\"\n\"b c\",\"2\",\"\"\n",
            "key, ts, n\nZoë, 1, 007\nb c, 2, \n",
            "\"key\", \"ts\", \"n\"\n\"Zoë\" , 1, \"007\"\n\"b c\", \"2\", \n",
            " key ,ts\u00a0,n \nZoë,1,007\nb c,2,\n",
            "key,ts,n,\nZoë,1,007,\nb c,2,,\n,,,\n",
            "key,ts,n\nZoë,1,007,\nb c,2,,\n",
            "sep=;\n\"Orders\" for May, all;;\n;;\n\nkey;ts;n\nZoë;1;007\n   \n;;\nb c;2;\n\n\n")) {
      Scanned scanned = read(text, "key");
      assertEquals(
          text,
          List.of("{'key':'Zoë','ts':'1','n':'007'}", "{'key':'b c','ts':'2','n':null}"),
          scanned.rows());
      assertEquals(text, List.of(), scanned.rejected());
    }
  }

  @Test
  public void quotedBreaksStayInTheirCellAndLinesAreStillCounted() throws IOException {
    Scanned scanned = read("title\n\"a\nb\",ts\n\"x\r\n\"\"y\"\"\",1\n\"z\r\",2\n12\" vinyl,3\n");
    assertEquals(List.of(4L, 6L, 8L), scanned.lines());
    assertEquals(
        List.of("x\r\n\"y\"", "z\r", "12\" vinyl"),
        scanned.events().stream().map(event -> event.value().get("a\nb")).toList());
  }

  @Test
  public void rowsKeepOnlyNamedFieldsUnlessWholeRowsAreNeeded() throws IOException {
    files.write("a.csv", "a,Key,b,ts\n1,2,3,4\n");
    assertEquals(
        List.of("{'Key':'2','ts':'4'}"),
        SampleFiles.scan(files.source(SOURCE.formatted("")), SampleFiles.demand(false, "key"))
            .rows());
  }

  @Test
  public void badRowsAreRejectedWithOriginAndTextAndSpareTheirNeighbours() throws IOException {
    Scanned scanned = read("k,ts\na,1\nb\nc,2,3\n\"d,4\ne,5\n\"f\"g,6\nh,soon\ni,7\n\"j,8\nk,9");
    assertEquals(List.of(2L, 6L, 9L, 11L), scanned.lines());
    assertEquals(
        List.of("b", "c,2,3", "\"d,4", "\"f\"g,6", "h,soon", "\"j,8"),
        scanned.rejected().stream().map(Rejected::raw).toList());
    Rejected ragged = scanned.rejected().get(1);
    assertEquals(Rejected.Reason.UNREADABLE, ragged.reason());
    assertThat(ragged.origin(), endsWith("a.csv:4"));
    assertThat(ragged.message(), containsString("3 cells where the header has 2"));
    assertEquals(Rejected.Reason.BAD_TIME, scanned.rejected().get(4).reason());
  }

  @Test
  public void everyColumnGetsItsOwnName() throws IOException {
    assertEquals(
        List.of(
            "{'column_1':'0','ts':'1','note':'a','note_4':'b'}",
            "{'column_1':'0','ts':'1','note':'a','note_4':'b','column_5':'c'}"),
        read(",ts,note,note,\n0,1,a,b,\n0,1,a,b,c\n").rows());
  }

  @Test
  public void aNameThatFitsTwoColumnsIsRefusedUnlessOneIsExact() throws IOException {
    assertEquals("2", read("ts,Key,key\n0,1,2\n", "key").events().get(0).value().get("key"));
    assertThat(
        assertThrows(RunException.class, () -> read("ts,Key,key\n", "KEY")).getMessage(),
        containsString("column 2 or column 3"));
  }

  @Test
  public void aMissingFieldListsTheHeadersFields() {
    assertThat(
        assertThrows(JobException.class, () -> read("Report;;;;\nkey;ts;value\na;1;2\n", "amount"))
            .getMessage(),
        stringContainsInOrder("a.csv", "\"amount\"", "job.yaml:9", "\"key\", \"ts\", \"value\""));
  }

  @Test
  public void aFileWithoutRowsHasNoEvents() throws IOException {
    assertEquals(List.of(), read("ts,key").rows());
    assertEquals(List.of(), read("").rows());
    assertEquals(List.of(), read("\n,,\n").rows());
  }

  @Test
  public void theDecimalMarkTravelsWithTheCell() throws IOException {
    Object unstated = read("ts;n\n1;1.250\n").events().get(0).value().get("n");
    assertThrows(BadValueException.class, () -> Values.number(unstated, "n"));
    Object stated = files.scan(SOURCE.formatted(", decimal: ','")).events().get(0).value().get("n");
    assertEquals(new BigDecimal("1250"), Values.number(stated, "n"));
  }

  @Test
  public void aStatedSeparatorIsUsed() throws IOException {
    for (String separator : List.of(" ", "#", ":")) {
      files.write("a.csv", "ts_k_n\n1_\"a b\"_2,5\n".replace("_", separator));
      assertEquals(
          List.of("{'ts':'1','k':'a b','n':'2,5'}"),
          files.scan(SOURCE.formatted(", separator: '" + separator + "'")).rows());
    }
  }

  @Test
  public void anotherEncodingIsNamedAndReadOnceStated() throws IOException {
    String text = "ts,k\n1,Zoë\n";
    List<String> rows = List.of("{'ts':'1','k':'Zoë'}");
    files.write("a.csv", text.getBytes(ISO_8859_1));
    assertThat(
        files.scan(SOURCE.formatted("")).rejected().get(0).message(), containsString("encoding"));
    assertEquals(rows, files.scan(SOURCE.formatted(", encoding: latin-1")).rows());
    assertFails(", encoding: US-ASCII", "not valid US-ASCII");

    files.write("a.csv", text.getBytes(UTF_16));
    assertFails("", "encoding: UTF-16");
    assertEquals(rows, files.scan(SOURCE.formatted(", encoding: UTF-16")).rows());
    files.write("a.csv", text.getBytes(UTF_16LE));
    assertFails("", "encoding: UTF-16LE");
    files.write("a.csv", "ts,größe\n1,2\n".getBytes(ISO_8859_1));
    assertThat(
        assertThrows(JobException.class, () -> files.scan(SOURCE.formatted(""))).getMessage(),
        containsString("encoding"));
  }

  @Test
  public void aRecordAtTheLimitIsReadAndOnePastItIsRefused() throws IOException {
    String atLimit = "1," + "x".repeat(RecordText.MAX_BYTES - 2);
    assertEquals(List.of(2L, 3L), read("ts,k\r\n" + atLimit + "\r\n2,y").lines());
    files.write("a.csv", "ts,k\n" + atLimit + "x\n");
    assertFails("", "a.csv:2: the record is longer than the limit of 16 MiB");
  }

  private void assertFails(String settings, String says) {
    assertThat(
        assertThrows(RunException.class, () -> files.scan(SOURCE.formatted(settings))).getMessage(),
        containsString(says));
  }

  private Scanned read(String text, String... named) throws IOException {
    files.write("a.csv", text);
    return files.scan(SOURCE.formatted(""), named);
  }
}
