package dev.mullion.source.file;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThan;
import static org.junit.Assert.assertEquals;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.row.Json;
import dev.mullion.source.sequence.Mark;
import dev.mullion.source.sequence.Sequence;
import java.io.IOException;
import java.io.StringWriter;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;

/** However files are cut, the pieces together give each record once, on its own line. */
public class FileCutsTest {
  private static final List<String> PARTS =
      List.of("a", "é", "€", " ", ",", "\"", "\n", "\r\n", "\r", "1,2\n", "}", "\\");

  @Rule public final SampleFiles files = new SampleFiles();
  private final Random random = new Random(7);

  @Test
  public void csvWithQuotedBreaks() throws IOException {
    List<String> notes = notes();
    StringWriter text = new StringWriter();
    try (CsvWriter csv = CsvWriter.builder().build(text)) {
      csv.writeRecord("n", "note");
      notes.forEach(note -> csv.writeRecord("1", note));
    }
    files.write("a.csv", "\ufefftitle\n" + text);
    assertEquals(notes, notesIn("a.csv"));
    assertPiecesGiveTheWhole("a.csv");
  }

  @Test
  public void csvOfRandomDamage() throws IOException {
    files.write("a.csv", "n,note\n" + String.join("", notes()));
    assertPiecesGiveTheWhole("a.csv");
  }

  @Test
  public void jsonLinesAndArrays() throws IOException {
    List<String> notes = notes();
    List<String> records =
        notes.stream().map(note -> Json.text(Map.of("note", note), ZoneOffset.UTC)).toList();
    files.write("a.jsonl", String.join("\r\n\n", records));
    files.write("b.json", "[" + String.join(",\n", records) + "]");
    for (String name : List.of("a.jsonl", "b.json")) {
      assertEquals(notes, notesIn(name));
      assertPiecesGiveTheWhole(name);
    }
  }

  @Test
  public void manyFilesOfManySizes() throws IOException {
    for (int i = 0; i < 30; i++) {
      files.write(
          i + (i % 4 == 0 ? ".csv.gz" : ".csv"), "note\n" + "some text\n".repeat(i % 3 * i * 50));
    }
    assertPiecesGiveTheWhole("*.csv*");
  }

  private void assertPiecesGiveTheWhole(String name) {
    FileRecords records = records(name);
    List<String> whole = describe(records, Mark.START, Mark.END);
    for (int pieces : new int[] {3, 40}) {
      List<Mark> ends = new ArrayList<>(records.cuts(records.size() / pieces));
      ends.add(Mark.END);
      assertThat(ends.size(), greaterThan(pieces / 2));
      List<String> joined = new ArrayList<>();
      Mark from = Mark.START;
      for (Mark to : ends) {
        joined.addAll(describe(records, from, to));
        from = to;
      }
      assertEquals(whole, joined);
    }
  }

  private static List<String> describe(Sequence records, Mark from, Mark to) {
    List<String> found = new ArrayList<>();
    try (Sequence.Cursor cursor = records.open(from, to)) {
      for (Outcome outcome = cursor.next(); outcome != null; outcome = cursor.next()) {
        found.add(cursor.part() + ":" + cursor.line() + " " + outcome);
      }
    }
    return found;
  }

  private List<Object> notesIn(String name) {
    List<Object> notes = new ArrayList<>();
    try (Sequence.Cursor cursor = records(name).open(Mark.START, Mark.END)) {
      for (Outcome outcome = cursor.next(); outcome != null; outcome = cursor.next()) {
        notes.add(((Accepted) outcome).row().get("note"));
      }
    }
    return notes;
  }

  private FileRecords records(String name) {
    return files
        .source("{file: '" + name + "', time: {clock: arrival}}")
        .records(SampleFiles.demand(true, "note"));
  }

  /** Enough of them to fill the reader's buffer several times. */
  private List<String> notes() {
    return Stream.generate(
            () ->
                random
                    .ints(random.nextInt(1, 30), 0, PARTS.size())
                    .mapToObj(PARTS::get)
                    .collect(Collectors.joining()))
        .limit(15_000)
        .toList();
  }
}
