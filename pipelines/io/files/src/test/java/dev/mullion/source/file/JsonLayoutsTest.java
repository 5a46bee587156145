package dev.mullion.source.file;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.lessThan;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.fixtures.SampleFolder.Scanned;
import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordText;
import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import dev.mullion.row.Rejected;
import dev.mullion.source.sequence.Mark;
import dev.mullion.source.sequence.Sequence;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.Rule;
import org.junit.Test;

/** Objects in any layout, and arrays inside documents. */
public class JsonLayoutsTest {
  private static final String SOURCE = "{file: a.json, time: {field: t, format: epoch_ms}, %s}";

  /** Each ~ may be any space. */
  private static final String OBJECT =
      "{~\"a\"~:~{\"s\":\"}{\\\"\"}~,~\"t\":%d,\"l\":[~{}~,~{}~]~}";

  @Rule public final SampleFiles files = new SampleFiles();

  @Test
  public void objectsAreFoundInAnyLayoutAndFromAnyMark() throws IOException {
    for (int seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      StringBuilder text = new StringBuilder();
      for (int t = 0; t < 30; t++) {
        text.append(spaced(OBJECT.formatted(t), random))
            .append(pick(random, "\n", "\n", "\n", "\r\n", "", " ", ",\n", "\n,", "\n\n  "));
      }
      assertReadsInOrder(text.toString(), "", 30);
    }
  }

  @Test
  public void recordsAreStreamedFromEachDocumentAndFromAnyMark() throws IOException {
    for (int seed = 0; seed < 30; seed++) {
      String page =
          "{~\"items\":[{\"t\":99}],~\"Data\"~:~{\"n\":-1.5e3,\"s\":\"]\",\"it\\u0065ms\"~:~[~%s~,~%s~]~,\"z\":[null]}~}~";
      StringBuilder text =
          new StringBuilder("{\"data\":{\"items\":[]}}{\"data\":{\"items\":null}}");
      for (int t = 0; t < 10; t += 2) {
        text.append(page.formatted(OBJECT.formatted(t), OBJECT.formatted(t + 1)));
      }
      assertReadsInOrder(spaced(text.toString(), new Random(seed)), "records: data.items", 10);
    }
  }

  @Test
  public void aDocumentMayBeLongerThanARecord() throws IOException {
    String item = "{\"t\":1,\"s\":\"" + "x".repeat(RecordText.MAX_BYTES / 4) + "\"},";
    String document = "{\"r\":[" + item.repeat(5) + "{\"t\":2}]}";
    assertEquals(6, read(document, "records: r").events().size());
    assertThat(
        assertThrows(RunException.class, () -> read(document, "")).getMessage(),
        containsString("set records"));
  }

  @Test
  public void commentsMayStandBetweenObjects() throws IOException {
    assertReadsInOrder("// {\n{\"t\":0}\n{\"t\":1}{\"t\":2}\n{\"t\":3}\n//", "comment: //", 4);
  }

  @Test
  public void aBrokenLineCostsOnlyItself() throws IOException {
    String line = "{\"t\":5,\"a\":[{\"b\":\"c\"},{}],\"d\":{}}";
    for (int cut = 2; cut < line.length(); cut++) {
      String broken = line.substring(0, cut);
      Scanned scanned =
          read("%s\n{\"t\":1}\n%s\n{\"t\":2}\n{\"t\":3}\n%s".formatted(broken, broken, broken), "");
      assertEquals(broken, List.of(2L, 4L, 5L), scanned.lines());
      assertEquals(
          List.of(broken, broken, broken), scanned.rejected().stream().map(Rejected::raw).toList());
    }
  }

  @Test
  public void aDocumentThatIsCutAnywhereFailsTheRun() {
    String document = "{\"a\":\"x\",\"r\":[{\"t\":1},{\"t\":2}],\"z\":[true]}";
    for (int cut = 1; cut < document.length(); cut++) {
      String text = document.substring(0, cut);
      assertThat(
          text,
          assertThrows(text, RunException.class, () -> read(text, "records: r")).getMessage(),
          containsString("cut short"));
    }
  }

  @Test
  public void aMistakeAboutTheArrayNamesTheRightOne() {
    String document = "{\"data\":{\"items\":[{\"t\":1}]}}";
    for (List<String> mistake :
        List.of(
            List.of("", "set records: \"data.items\""),
            List.of("records: items", "its arrays are \"data.items\""),
            List.of("records: data", "not an array"))) {
      assertThat(
          assertThrows(JobException.class, () -> read(document, mistake.get(0))).getMessage(),
          containsString(mistake.get(1)));
    }
  }

  private void assertReadsInOrder(String text, String settings, int count) throws IOException {
    Scanned scanned = read(text, settings);
    assertEquals(text, List.of(), scanned.rejected());
    assertEquals(
        text,
        LongStream.range(0, count).boxed().toList(),
        scanned.events().stream().map(event -> event.time()).toList());
    for (int i = 1; i < count; i++) {
      assertThat(
          text,
          scanned.events().get(i - 1).position(),
          lessThan(scanned.events().get(i).position()));
    }

    FileRecords records =
        files.source(SOURCE.formatted(settings)).records(SampleFiles.demand(true));
    List<Mark> marks = new ArrayList<>();
    List<String> whole = describe(records, Mark.START, Mark.END, marks);
    for (int i = 0; i < count; i += 3) {
      assertEquals(
          text,
          whole.subList(i + 1, count),
          describe(records, marks.get(i), Mark.END, new ArrayList<>()));
    }
    List<String> inPieces = new ArrayList<>();
    Mark from = Mark.START;
    for (Mark cut : records.cuts(150)) {
      inPieces.addAll(describe(records, from, cut, new ArrayList<>()));
      from = cut;
    }
    inPieces.addAll(describe(records, from, Mark.END, new ArrayList<>()));
    assertEquals(text, whole, inPieces);
  }

  private static List<String> describe(FileRecords records, Mark from, Mark to, List<Mark> marks) {
    List<String> read = new ArrayList<>();
    try (Sequence.Cursor cursor = records.open(from, to)) {
      for (Outcome outcome = cursor.next(); outcome != null; outcome = cursor.next()) {
        read.add(
            List.of(((Accepted) outcome).time(), cursor.line(), cursor.end(), cursor.hash())
                .toString());
        marks.add(cursor.mark());
      }
    }
    return read;
  }

  private static String spaced(String text, Random random) {
    boolean oneLine = random.nextInt(3) > 0 && text.length() < 100;
    StringBuilder spaced = new StringBuilder();
    text.chars()
        .forEach(
            c ->
                spaced.append(
                    c != '~'
                        ? Character.toString(c)
                        : oneLine ? "" : pick(random, "", "", " ", "\n", "\r\n\t")));
    return spaced.toString();
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private Scanned read(String text, String settings) throws IOException {
    files.write("a.json", text);
    return files.scan(SOURCE.formatted(settings));
  }
}
