package dev.mullion.parquet;

import static dev.mullion.fixtures.SampleFolder.demand;
import static dev.mullion.fixtures.TypedSamples.row;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import dev.mullion.column.BatchBuilder;
import dev.mullion.fixtures.SampleFolder;
import dev.mullion.fixtures.TypedSamples;
import dev.mullion.format.SchemaInference;
import dev.mullion.job.RunException;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import dev.mullion.source.file.FileSource;
import dev.mullion.source.file.FileTable;
import dev.mullion.source.sequence.Mark;
import dev.mullion.source.sequence.Sequence;
import java.io.IOException;
import java.nio.file.Files;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;

/** Typed files as a job's sources and tables. */
public final class ParquetSourceTest {
  @Rule public final SampleFolder folder = new SampleFolder();

  private void write(String name, String... rows) throws IOException {
    List<Row> parsed = Stream.of(rows).map(TypedSamples::row).toList();
    SchemaInference inference = SchemaInference.ofWholeOutput(Map.of());
    parsed.forEach(inference::observe);
    try (var writer =
        new ParquetWriter(
            Files.newOutputStream(folder.path(name)), inference.schema(), ZoneOffset.UTC, 100)) {
      for (Row row : parsed) {
        writer.write(row);
      }
    }
  }

  private FileSource source(String settings) {
    return new FileSource(folder.settings("{time: ts, " + settings + "}"), SampleFolder.CONTEXT);
  }

  private void assertRefused(String settings, String field, String words) {
    FileSource source = source(settings);
    source.schema();
    assertThat(
        assertThrows(RuntimeException.class, () -> SampleFolder.scan(source, demand(false, field)))
            .getMessage(),
        containsString(words));
  }

  @Test
  public void theFilesOfAGlobMayDifferInTheirColumnsAndTypes() throws IOException {
    write(
        "a.parquet",
        "{'ts':'2024-03-19T10:00:00Z','n':1,'id':7,'zip':'01'}",
        "{'ts':'soon','n':2}");
    write("b.parquet", "{'ts':'2024-03-19T11:00:00Z','N':1.5,'id':'x','shop':{'city':'Oslo'}}");
    FileSource source = source("file: '*.parquet', fields: {ZIP: integer}");
    assertEquals(
        Map.of(
            "ts",
            ValueType.TEXT,
            "n",
            ValueType.DECIMAL,
            "N",
            ValueType.DECIMAL,
            "id",
            ValueType.ANY,
            "shop.city",
            ValueType.TEXT,
            "ZIP",
            ValueType.INTEGER),
        source.schema().declared());
    SampleFolder.Scanned scanned = SampleFolder.scan(source, demand(false, "shop.city"));
    assertEquals(
        List.of(
            "{'ts':'2024-03-19T10:00:00Z','zip':1}",
            "{'ts':'2024-03-19T11:00:00Z','shop':{'city':'Oslo'}}"),
        scanned.rows());
    assertEquals(
        List.of(Rejected.Reason.BAD_TIME),
        scanned.rejected().stream().map(Rejected::reason).toList());
    assertThat(scanned.rejected().get(0).origin(), containsString("a.parquet:2"));
  }

  @Test
  public void mistakesAreNamedForWhatTheyAre() throws IOException {
    write("a.parquet", "{'ts':1700000000,'amount':1,'shop':{'city':'Oslo'}}");
    Files.copy(folder.path("a.parquet"), folder.path("a.csv"));
    folder.write("text.parquet", "PAR1,ts\n1,2\n");
    folder.write("avro.parquet", "Obj\u0001....");
    folder.write("empty.parquet", "");
    assertRefused("file: a.parquet", "amout", "did you mean \"amount\"?");
    assertRefused("file: a.parquet", "shop.citty", "did you mean \"shop.city\"?");
    assertRefused("file: a.parquet, separator: ';'", "ts", "separator is for text files");
    assertRefused("file: 'a.*'", "ts", "one pattern must match one format");
    assertRefused("file: a.csv", "ts", "the file is Parquet");
    assertRefused("file: text.parquet", "ts", "the file is text, not Parquet");
    assertRefused("file: avro.parquet", "ts", "the file is Avro, not Parquet");
    assertRefused("file: empty.parquet", "ts", "the file is empty");
    assertRefused("file: absent.parquet", "ts", "absent.parquet");
    assertEquals(
        1, SampleFolder.scan(source("file: a.csv, format: parquet"), demand(true)).events().size());
  }

  @Test
  public void piecesAndResumedReadsGiveEachRowOnceWithOneIdentity() throws IOException {
    for (String name : List.of("a", "b")) {
      write(
          name + ".parquet",
          IntStream.range(0, 50)
              .mapToObj(n -> "{'ts':%d,'s':'%s'}".formatted(1_700_000_000 + n, name))
              .toArray(String[]::new));
    }
    Sequence records = source("file: '*.parquet'").reads(demand(true)).sequence();
    List<Mark> marks = new ArrayList<>();
    List<String> whole = read(records, Mark.START, Mark.END, marks);
    assertEquals(100, whole.size());
    for (int i = 0; i < marks.size(); i += 7) {
      assertEquals(
          whole.subList(i + 1, 100), read(records, marks.get(i), Mark.END, new ArrayList<>()));
    }
    for (long bytes : List.of(1L, 300L, 5_000L)) {
      List<String> pieces = new ArrayList<>();
      Mark from = Mark.START;
      for (Mark to : Stream.concat(records.cuts(bytes).stream(), Stream.of(Mark.END)).toList()) {
        pieces.addAll(read(records, from, to, new ArrayList<>()));
        from = to;
      }
      assertEquals(whole, pieces);
    }
    assertTrue(records.cuts(1).size() > 4);
  }

  private static List<String> read(Sequence records, Mark from, Mark to, List<Mark> marks) {
    List<String> rows = new ArrayList<>();
    BatchBuilder out = new BatchBuilder();
    try (Sequence.Cursor cursor = records.open(from, to)) {
      while (cursor.next(out) != null) {
        rows.add(
            out.row() + " " + out.eventTime() + " " + cursor.position(SampleFolder.CONTEXT, true));
        marks.add(cursor.mark());
      }
    }
    return rows;
  }

  @Test
  public void aTableKeepsTheTypesThatTheStepsWereTold() throws IOException {
    write("shops.parquet", "{'id':1,'rate':2}");
    FileTable table = new FileTable(folder.settings("file: shops.parquet"), ZoneOffset.UTC);
    KeyFields key = KeyFields.of(List.of("id"));
    assertEquals(ValueType.INTEGER, table.schema().declared().get("rate"));
    assertEquals(List.of("id", "rate"), table.fields(List.of("id")));
    assertEquals(
        row("{'id':1,'rate':2}"), table.load(key, List.of("id")).get(key.keyOf(row("{'id':1}"))));
    write("shops.parquet", "{'id':1,'rate':'high'}");
    assertThat(
        assertThrows(RunException.class, () -> table.load(key, List.of("id"))).getMessage(),
        containsString("changed its type"));
  }
}
