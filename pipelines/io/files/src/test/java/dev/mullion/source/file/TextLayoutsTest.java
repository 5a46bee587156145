package dev.mullion.source.file;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.fixtures.SampleFolder.Scanned;
import dev.mullion.row.Rejected;
import java.io.IOException;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

/** Files with no header, with comments, with stray quotes, and logs. */
public class TextLayoutsTest {
  private static final String TIME = "time: {field: ts, format: epoch_ms}";
  private static final List<String> ROWS = List.of("{'ts':'1','v':'2,5'}", "{'ts':'2','v':null}");

  @Rule public final SampleFiles files = new SampleFiles();

  @Test
  public void columnsNameTheCellsOfAFileWithoutAHeader() throws IOException {
    for (String text :
        List.of("1;2,5\n2;\n", "\n1,\"2,5\"\r\n2,\\N", "1\t2,5\t\n2\t\t\n", "TS|V\n1|2,5\n2|\n")) {
      assertRows(ROWS, read("a.txt", text, "columns: [ts, v]"));
    }
    assertRows(ROWS, read("a.csv", "# ts;v\n1;2,5\n2;\n", "columns: [ts, v]"));
    assertRows(ROWS, read("a.csv", "when;volts\n1;2,5\n2;\n", "columns: [ts, v], header: true"));
    String commented = "columns: [ts, v], header: true, comment: '#'";
    assertRows(ROWS, read("a.csv", "# a note\nwhen;volts\n1;2,5\n2;\n", commented));
    assertFails("a.csv", "# when;volts\n1;2,5\n2;\n", commented, "looks like data");
    assertFails("a.csv", "1,2,3\n4,5,6\n", "columns: [ts, v]", "2 names, but the rows have 3");
    assertFails("a.csv", "1,2\n", "columns: [time, v]", "no field \"ts\"");
    assertFails("a.csv", "1,2\n", "", "columns: [ts, amount]");
  }

  @Test
  public void withoutAHeaderColumnsAreNumbered() throws IOException {
    files.write("a.csv", "title\n1;2,5\n2;3\n");
    Scanned scanned =
        files.scan("{file: a.csv, header: false, time: {field: column_1, format: epoch_s}}");
    assertEquals(
        List.of("{'column_1':'1','column_2':'2,5'}", "{'column_1':'2','column_2':'3'}"),
        scanned.rows());
    assertEquals(List.of("title"), raws(scanned));
  }

  @Test
  public void aHeaderMayBeWrittenAsAComment() throws IOException {
    for (String header :
        List.of("# ts\tv", "#ts\tv", "#fields\tts\tv", "# \"ts\"\t\"v\"", "# ts\tv\n#\n\nts\tv")) {
      assertRows(ROWS, read("a.tsv", header + "\n1\t2,5\n2\t\n", ""));
      assertRows(
          ROWS, read("a.tsv", "# v2\n" + header + "\n# \"s\tV\n1\t2,5\n#\n2\t\n", "comment: '#'"));
    }
    assertRows(ROWS, read("a.csv", "# ts v\n1 2,5\n2 \n", "separator: ' '"));
  }

  @Test
  public void aHashIsKeptWhereItIsPartOfANameOrACell() throws IOException {
    assertRows(List.of("{'#':'#7','ts':'1'}"), read("a.csv", "#,ts\n#7,1\n", ""));
    assertRows(List.of("{'# of items':'7','ts':'1'}"), read("a.csv", "# of items,ts\n7,1\n", ""));
    assertRows(List.of("{'#id':'7','ts':'1'}"), read("a.csv", "#id,ts\n7,1\n", "", "#id"));
    assertRows(
        List.of("{'ts':'1','v':'a\\n#b'}"), read("a.csv", "ts,v\n1,\"a\n#b\"\n", "comment: '#'"));
  }

  @Test
  public void aDumpsNullIsNullUnlessItIsQuoted() throws IOException {
    assertRows(
        List.of(
            "{'ts':'1','a':null,'b':'\\\\N','c':'x'}", "{'ts':'2','a':null,'b':'\\\\N','c':'é'}"),
        read("a.csv", "ts,a,b,c\n1,\\N,\"\\N\",x\n2,\\N,\"\\N\",é\n", ""));
  }

  @Test
  public void inTsvALineWithACellForEachColumnIsARow() throws IOException {
    List<String> cells = List.of("\"red", "x", "27\"", "\"a\" b", "\"", "\"\"\"", "\"a\" \"b\"");
    for (String first : cells) {
      for (String second : cells) {
        Scanned scanned =
            read(
                "a.tsv",
                "a\tts\tb\n%s\t1\t%s\n%s\t2\t%s\n".formatted(first, second, second, first),
                "");
        assertEquals(List.of(), scanned.rejected());
        assertEquals(
            List.of(List.of(first, "1", second), List.of(second, "2", first)),
            scanned.events().stream().map(event -> event.value().values()).toList());
      }
    }
  }

  @Test
  public void aSpreadsheetsTsvKeepsItsQuoting() throws IOException {
    Scanned scanned =
        read(
            "a.tsv",
            "a\tts\tb\n\"x\ty\"\t1\t\"p\"\"\"\n\"x\r\ny\"\t2\tp\nx\t3\t\"p\nq\"\n\"open\nx\t4\tp\"\n",
            "");
    assertEquals(
        List.of(
            List.of("x\ty", "1", "p\""),
            List.of("x\r\ny", "2", "p"),
            List.of("x", "3", "p\nq"),
            List.of("x", "4", "p\"")),
        scanned.events().stream().map(event -> event.value().values()).toList());
    assertEquals(List.of("\"open"), raws(scanned));
  }

  @Test
  public void parseMakesFieldsOfALinesGroups() throws IOException {
    String parse = "nulls: ['-'], parse: 'at (?P<ts>\\d+) (?<v>\\S+)'";
    Scanned scanned = read("a.log.1", "x at 1 2,5\nrotated\nat 2 -\n", parse);
    assertEquals(ROWS, scanned.rows());
    assertEquals(List.of("rotated"), raws(scanned));
    assertRows(
        List.of("{'ts':'1','v':'2','line':'at 1 2'}"), read("a.log", "at 1 2", parse, "line"));
    assertFails("a.log", "", "parse: '(?P<t>.)'", "no field \"ts\"");
    assertFails("a.log", "", "parse: '(.)'", "no named group");
    assertFails("a.log", "", "parse: '(?P<ts>.)(?=a)'", "RE2");
    assertFails("a.log", "", "parse: '(?P<ts>(.{999}){999})'", "at most 50,000");
  }

  @Test
  public void aSettingOfAnotherFormatIsRefused() throws IOException {
    assertFails("a.jsonl", "{}", "columns: [ts]", "columns is for CSV");
    assertFails("a.csv", "ts", "records: items", "records is for JSON");
    assertFails("a.csv", "ts", "format: csv, parse: '(?P<ts>.)'", "parse is for lines of text");
  }

  @Test
  public void textInAnotherFormatIsNamed() throws IOException {
    assertFails("a.csv", "{\"ts\": 1, \"v\": 2}\n", "", "looks like JSON");
    assertFails("a.jsonl", "v,ts\n2,1\n", "", "is CSV, not JSON");
    assertFails("a.csv", "<!DOCTYPE html>\n<p>Not found\n", "", "web page");
  }

  private static void assertRows(List<String> rows, Scanned scanned) {
    assertEquals(List.of(), scanned.rejected());
    assertEquals(rows, scanned.rows());
  }

  private static List<String> raws(Scanned scanned) {
    return scanned.rejected().stream().map(Rejected::raw).toList();
  }

  private void assertFails(String name, String text, String settings, String says) {
    assertThat(
        assertThrows(RuntimeException.class, () -> read(name, text, settings)).getMessage(),
        containsString(says));
  }

  private Scanned read(String name, String text, String settings, String... named)
      throws IOException {
    files.write(name, text);
    return files.scan("{file: %s, %s, %s}".formatted(name, TIME, settings), named);
  }
}
