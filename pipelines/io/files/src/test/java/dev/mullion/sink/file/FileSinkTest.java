package dev.mullion.sink.file;

import static dev.mullion.fixtures.SinkRuns.result;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import dev.mullion.fixtures.SinkRuns;
import dev.mullion.job.JobException;
import dev.mullion.job.Redactor;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.sink.SinkContext;
import dev.mullion.source.file.SampleFiles;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.Rule;
import org.junit.Test;

public class FileSinkTest {
  private static final Layout LAYOUT = Layout.of("key", "n");
  private static final List<List<Event<Result>>> ONE_ROW =
      List.of(List.of(result(0, 0, Row.of(LAYOUT, "a", "1"))));

  @Rule public final SampleFiles files = new SampleFiles();

  @Test
  public void sortsByTimeKeyAndPositionAcrossMoreRunsThanAreMergedAtOnce() throws IOException {
    List<Event<Result>> results = new ArrayList<>();
    List<String> expected = new ArrayList<>(List.of("key,n"));
    for (int i = 0; i < 420; i++) {
      String key = "abc".substring(i / 2 % 3, i / 2 % 3 + 1);
      results.add(result(i / 6 - 30, i % 2, Row.of(LAYOUT, key, String.valueOf(999 - i))));
      expected.add(key + "," + (999 - i));
    }
    Collections.shuffle(results, new Random(1));
    write(
        "file: out.csv",
        IntStream.range(0, 140)
            .mapToObj(i -> List.copyOf(results.subList(3 * i, 3 * i + 3)))
            .toList());
    assertEquals(expected, Files.readAllLines(files.path("out.csv")));
    assertEquals(List.of("out.csv"), listing());
  }

  @Test
  public void rowsWithDifferentFieldsShareOneHeader() throws IOException {
    write(
        "file: out.csv",
        List.of(
            List.of(
                result(3, 0, Row.of(Layout.of("n", "key"), "=1", "c")),
                result(2, 0, Row.of(Layout.of("note"), "x,\"y\"\nz")),
                result(1, 0, Row.of(LAYOUT, "a", "-1")))));
    assertEquals(
        "key,n,note\na,-1,\n,,\"x,\"\"y\"\"\nz\"\nc,'=1,\n",
        Files.readString(files.path("out.csv")));
  }

  @Test
  public void noRowsStillMakeAFile() throws IOException {
    write("file: new/folder/out.csv", List.of());
    write("file: out.jsonl", List.of());
    assertEquals("key,n\n", Files.readString(files.path("new/folder/out.csv")));
    assertEquals("", Files.readString(files.path("out.jsonl")));
  }

  @Test
  public void anAbortedRunLeavesEverythingAsItWas() throws IOException {
    files.write("out.jsonl", "earlier");
    for (String yaml : List.of("file: out.jsonl", "file: new/out.jsonl")) {
      FileSink sink = sink(yaml);
      SinkRuns.stage(sink, ONE_ROW);
      sink.abort();
    }
    assertEquals("earlier", Files.readString(files.path("out.jsonl")));
    assertEquals(List.of("out.jsonl"), listing());
  }

  @Test
  public void replacingKeepsALinkAndThePermissions() throws IOException {
    files.write("real.jsonl", "earlier");
    var ownerOnly = PosixFilePermissions.fromString("rw-------");
    Files.setPosixFilePermissions(files.path("real.jsonl"), ownerOnly);
    Files.createSymbolicLink(files.path("link.jsonl"), files.path("real.jsonl"));
    write("file: link.jsonl", ONE_ROW);
    assertTrue(Files.isSymbolicLink(files.path("link.jsonl")));
    assertEquals("{\"key\":\"a\",\"n\":\"1\"}\n", Files.readString(files.path("real.jsonl")));
    assertEquals(ownerOnly, Files.getPosixFilePermissions(files.path("real.jsonl")));
  }

  @Test
  public void shardsEachHaveAHeaderAndReplaceThoseOfAnotherCount() throws IOException {
    write("{file: out.tsv.gz, shards: 3}", ONE_ROW);
    write("{file: out.tsv.gz, shards: 2}", ONE_ROW);
    assertEquals(List.of("out-00000-of-00002.tsv.gz", "out-00001-of-00002.tsv.gz"), listing());
    assertEquals("key\tn\na\t1\n", unzip(listing().get(0)));
    assertEquals("key\tn\n", unzip(listing().get(1)));
  }

  @Test
  public void keysSortAsTheirTextsDo() throws IOException {
    List<String> keys =
        Arrays.asList(
            null,
            "",
            "\0",
            "a",
            "a\0",
            "ab",
            "\u00fc",
            "\u00fd",
            "\u0100",
            "\ud83d\ude00",
            "\uff21");
    List<Event<Result>> results = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      results.add(0, result(0, -i, Row.of(LAYOUT, keys.get(i), "" + i)));
    }
    write("file: out.csv", List.of(results));

    assertEquals(
        IntStream.range(0, keys.size()).mapToObj(i -> "" + i).toList(),
        Files.readAllLines(files.path("out.csv")).stream()
            .skip(1)
            .map(line -> line.replaceFirst(".*,", ""))
            .toList());
  }

  @Test
  public void noValueLeavesItsPartitionsFolderOrSharesAnothers() throws IOException {
    String wide = "\u00e9".repeat(500);
    write(
        "{file: out.csv, partition_by: {k: key}}",
        withKeys(
            "../../x",
            "..",
            "a b/c",
            "a+b",
            "",
            null,
            "__HIVE_DEFAULT_PARTITION__",
            wide + 1,
            wide + 2));

    assertEquals(List.of("out.csv"), listing());
    List<String> folders =
        tree("out.csv").stream().map(name -> name.replace("/part-mullion-1.csv", "")).toList();
    assertEquals(
        List.of(
            "k=%5F_HIVE_DEFAULT_PARTITION__",
            "k=..%2F..%2Fx",
            "k=..",
            "k=",
            "k=__HIVE_DEFAULT_PARTITION__",
            "k=a%20b%2Fc",
            "k=a%2Bb"),
        folders.stream().filter(name -> !name.contains("~")).toList());
    assertEquals(9, folders.size());
  }

  @Test
  public void aRerunRemovesItsStalePartitionsAndNothingElse() throws IOException {
    write("{file: out, format: csv, partition_by: [key, n], shards: 2}", withKeys("a", "b"));
    write("{file: out, format: csv, partition_by: key}", withKeys("a", "b", "c"));
    files.write("out/key=b/part-00000.csv", "another tool's");
    write("{file: out/key=inner, format: csv, partition_by: n}", withKeys("x"));
    write("{file: elsewhere, format: csv, partition_by: key}", withKeys("x"));
    Files.createSymbolicLink(files.path("out/key=link"), files.path("elsewhere/key=x"));
    write("{file: out, format: csv, partition_by: key}", withKeys("a", "a"));

    assertEquals(
        List.of(
            "key=a/part-mullion-1.csv", "key=b/part-00000.csv", "key=inner/n=1/part-mullion-1.csv"),
        tree("out"));
    assertEquals(List.of("key=x/part-mullion-1.csv"), tree("elsewhere"));
    assertFalse(Files.exists(files.path("out/key=c")));
    assertEquals("key,n\na,1\na,1\n", Files.readString(files.path("out/key=a/part-mullion-1.csv")));
  }

  @Test
  public void allPartitionsShareOneHeader() throws IOException {
    write(
        "{file: out.csv, partition_by: key, escape_formulas: false}",
        List.of(
            List.of(
                result(0, 0, Row.of(LAYOUT, "a", "=1")),
                result(0, 1, Row.of(Layout.of("m", "key"), "@", "b")))));

    assertEquals(
        "key,n,m\na,=1,\n", Files.readString(files.path("out.csv/key=a/part-mullion-1.csv")));
    assertEquals(
        "key,n,m\nb,,@\n", Files.readString(files.path("out.csv/key=b/part-mullion-1.csv")));
  }

  @Test
  public void refusesSettingsThatCannotWork() {
    for (String yaml :
        List.of(
            "{file: out, partition_by: {'../a': key}}",
            "{file: out, partition_by: {a: 'key +'}}",
            "{file: out, partition_by: []}",
            "{file: out.jsonl, escape_formulas: false}",
            "file: out.parquet.gz")) {
      assertThrows(yaml, JobException.class, () -> write(yaml, ONE_ROW));
    }
  }

  @Test
  public void refusesWhatIsNoPlainFile() throws IOException {
    files.write("folder.csv/file", "");
    for (String yaml :
        List.of(
            "file: folder.csv", "file: folder.csv/file/out.csv", "file: '-'", "file: out.xlsx")) {
      assertThrows(yaml, JobException.class, () -> write(yaml, ONE_ROW));
    }
  }

  private void write(String yaml, List<List<Event<Result>>> batches) throws IOException {
    FileSink sink = sink(yaml);
    SinkRuns.stage(sink, batches);
    sink.commit();
  }

  private FileSink sink(String yaml) {
    return new FileSink(
        files.settings(yaml), new SinkContext(ZoneOffset.UTC, false, false, new Redactor()));
  }

  private static List<List<Event<Result>>> withKeys(String... keys) {
    return List.of(Arrays.stream(keys).map(key -> result(0, 0, Row.of(LAYOUT, key, "1"))).toList());
  }

  private List<String> tree(String folder) throws IOException {
    Path top = files.path(folder);
    try (Stream<Path> all = Files.walk(top)) {
      return all.filter(Files::isRegularFile)
          .map(path -> top.relativize(path).toString())
          .sorted()
          .toList();
    }
  }

  private List<String> listing() {
    return Arrays.stream(files.getRoot().list()).sorted().toList();
  }

  private String unzip(String name) throws IOException {
    try (var in = new GZIPInputStream(Files.newInputStream(files.path(name)))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
