package dev.mullion.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.endsWith;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.stringContainsInOrder;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.fixtures.SampleFolder.Scanned;
import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import dev.mullion.row.Rejected;
import dev.mullion.transforms.event.Event;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;

public class FileSourceTest {
  private static final String SOURCE = "{file: '%s', time: {field: t, format: epoch_ms}}";

  @Rule public final SampleFiles files = new SampleFiles();
  private final InputStream realStdin = System.in;

  @After
  public void restoreStdin() {
    System.setIn(realStdin);
  }

  @Test
  public void jsonIsReadHoweverItIsLaidOut() throws IOException {
    for (String text :
        List.of(
            "{\"t\":1,\"a\":\"]},\\\"\"}\n{\"t\":2,\"a\":[{}]}",
            "\ufeff\r\n{\"t\":1,\"a\":\"]},\\\"\"}\r\n  \r\n{\"t\":2,\"a\":[{}]}\r\n",
            "[{\"t\":1,\"a\":\"]},\\\"\"},{\"t\":2,\"a\":[{}]}]",
            "\n[\n  {\n \"t\": 1,\n \"a\": \"]},\\\"\"\n },\n {\"t\": 2, \"a\": [{}]}\n]\n",
            "{\n \"t\": 1,\n \"a\": \"]},\\\"\"\n}\n{\n \"t\": 2, \"a\": [{}]\n}\n")) {
      Scanned scanned = read("a.json", text);
      assertEquals(text, List.of("{'t':1,'a':']},\\''}", "{'t':2,'a':[{}]}"), scanned.rows());
      assertEquals(text, List.of(), scanned.rejected());
      assertThat(
          text, scanned.events().get(0).position(), lessThan(scanned.events().get(1).position()));
    }
  }

  @Test
  public void anArraysBadItemsAreRejectedAndAnUnclosedArrayIsRefused() throws IOException {
    Scanned scanned = read("a.json", "[{\"t\":1},\n7,\n[1,2],\n{\"t\":\n2}]");
    assertEquals(List.of(1L, 4L), scanned.lines());
    assertEquals(List.of("7", "[1,2]"), scanned.rejected().stream().map(Rejected::raw).toList());
    assertEquals(List.of(), read("a.json", "[ ]").rows());
    assertThat(
        assertThrows(RunException.class, () -> read("a.json", "[{\"t\":1},")).getMessage(),
        containsString("never closed"));
  }

  @Test
  public void aJsonFieldMustTurnUpSomewhere() throws IOException {
    files.write(
        "a.jsonl",
        "{\"t\":1,\"user\":{\"id\":1}}\n".repeat(500) + "{\"t\":2,\"User\":{\"tier\":null}}");
    assertEquals(501, files.scan(SOURCE.formatted("a.jsonl"), "user.tier").events().size());
    assertThat(
        assertThrows(JobException.class, () -> files.scan(SOURCE.formatted("a.jsonl"), "user.name"))
            .getMessage(),
        stringContainsInOrder("\"user.name\"", "\"t\", \"user.id\""));
  }

  @Test
  public void textHasOneField() throws IOException {
    files.write("a.txt", "to, \"be\"\n\n or\r\n");
    assertEquals(
        List.of("{'line':'to, \\'be\\''}", "{'line':' or'}"),
        files.scan("{file: a.txt, time: {clock: arrival}}", "line").rows());
    assertThat(
        assertThrows(JobException.class, () -> files.scan(SOURCE.formatted("a.txt"))).getMessage(),
        containsString("format: csv"));
  }

  @Test
  public void aGlobReadsMatchingFilesInOrderEachWithItsOwnHeader() throws IOException {
    files.write("in/b.csv.gz", "x;t\n0;2\n0;no\n");
    files.write("in/a.csv", "t\n1\n");
    files.write("in/sub/c.csv", "t\n3\n");
    files.write("in/.hidden.csv", "t\n4\n");
    Scanned flat = files.scan(SOURCE.formatted("in/*.csv*"));
    assertEquals(List.of(1L, 2L), times(flat));
    assertThat(flat.rejected().get(0).origin(), endsWith("b.csv.gz:3"));
    assertEquals(List.of(1L, 3L), times(files.scan(SOURCE.formatted("in/**/*.csv"))));
  }

  @Test
  public void wildcardsPassOverWhatSparkLeavesBesideItsData() throws IOException {
    files.write("in/_own.csv", "t\n1\n");
    files.write("in/_SUCCESS", "{\"committer\": \"magic\"}");
    files.write("in/_temporary/0/part.csv", "t\n2\n");
    assertEquals(List.of(1L), times(files.scan(SOURCE.formatted("in/**"))));
    assertEquals(List.of(2L), times(files.scan(SOURCE.formatted("*/_temporary/**"))));
  }

  @Test
  public void aNameWithBracketsIsAFileBeforeItIsAGlob() throws IOException {
    assertEquals(List.of(1L), times(read("copy [2].CSV", "t\n1\n")));
  }

  @Test
  public void aMissingFileIsAMistakeInTheJob() {
    for (String name : List.of("no.csv", "no/*.csv", "no[.csv", ".")) {
      assertThat(
          assertThrows(JobException.class, () -> files.scan(SOURCE.formatted(name))).getMessage(),
          stringContainsInOrder("job.yaml:1", name));
    }
  }

  @Test
  public void aGzipFileThatIsCutShortFails() throws IOException {
    files.write("a.csv.gz", "t\n1\n2\n");
    byte[] whole = Files.readAllBytes(files.path("a.csv.gz"));
    Files.write(files.path("a.csv.gz"), Arrays.copyOf(whole, whole.length - 9));
    assertThat(
        assertThrows(RunException.class, () -> files.scan(SOURCE.formatted("a.csv.gz")))
            .getMessage(),
        containsString("cut short"));
  }

  @Test
  public void stdinIsReadOnceInWhicheverFormatHasTheFields() {
    for (String text : List.of("x,t\n0,5\n", "{\"t\":5}\n")) {
      System.setIn(new ByteArrayInputStream(text.getBytes(UTF_8)));
      assertEquals(List.of(5L), times(files.scan(SOURCE.formatted("-"))));
      assertThrows(RunException.class, () -> files.scan(SOURCE.formatted("-")));
    }
    System.setIn(new ByteArrayInputStream("{\"t\":5}\n".getBytes(UTF_8)));
    assertThat(
        assertThrows(RunException.class, () -> files.scan(SOURCE.formatted("-"), "x")).getMessage(),
        containsString("no field \"x\""));
    assertThrows(JobException.class, () -> files.source(SOURCE.formatted("-")).checkForCluster());
  }

  @Test
  public void settingsThatCannotWorkAreRefused() {
    assertRefused("{file: a.csv}", "needs \"time\"");
    assertRefused("{file: a.csv, time: t, replay: true}", "needs \"lag\"");
    assertRefused("{file: a.csv, time: t, lag: 1s}", "replay: true");
    assertRefused("{file: a.csv, time: {clock: kafka}}", "needs a kafka source");
    assertRefused("{file: a.csv, time: {clock: arrival, field: t}}", "cannot go with clock");
    assertRefused("{file: a.csv, time: {field: t, format: YYYY-MM-dd}}", "yyyy is the year");
    assertRefused("{file: a.csv, time: t, separator: ';;'}", "one ASCII character");
    assertRefused("{file: a.csv, time: t, encoding: ansi}", "windows-1252");
  }

  private void assertRefused(String yaml, String says) {
    assertThat(
        assertThrows(JobException.class, () -> files.source(yaml)).getMessage(),
        containsString(says));
  }

  private Scanned read(String name, String text) throws IOException {
    files.write(name, text);
    return files.scan(SOURCE.formatted(name));
  }

  private static List<Long> times(Scanned scanned) {
    return scanned.events().stream().map(Event::time).toList();
  }
}
