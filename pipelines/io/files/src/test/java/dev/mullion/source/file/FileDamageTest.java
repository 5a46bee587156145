package dev.mullion.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.job.RunException;
import dev.mullion.row.KeyFields;
import dev.mullion.source.sequence.Mark;
import dev.mullion.source.sequence.Sequence;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.Rule;
import org.junit.Test;

/** Files that are damaged, or that change while they are read. */
public class FileDamageTest {
  /** Several of the reader's buffers. */
  private static final int ROWS = 30_000;

  private static final String HEADER = "ts,n\n";

  @Rule public final SampleFiles files = new SampleFiles();

  private interface Change {
    void apply(Path file) throws IOException;
  }

  @Test
  public void noDamageToAGzipFileCostsARowInSilence() throws IOException {
    files.write("a.gz", HEADER + rows(0, 3));
    files.write("b.gz", rows(3, 6));
    byte[] first = Files.readAllBytes(files.path("a.gz"));
    byte[] whole = ArrayUtils.addAll(first, Files.readAllBytes(files.path("b.gz")));
    List<String> all = unzip(whole);
    assertEquals(6, all.size());
    for (int at = 0; at < whole.length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= 0x55;
      try {
        // A member's time stamp, for one, is not data.
        assertEquals("byte " + at, all, unzip(flipped));
      } catch (RunException e) {
        assertThat(e.getMessage(), containsString("in.csv.gz: the file is cut short or damaged"));
      }
      if (at != first.length) {
        byte[] cut = Arrays.copyOf(whole, at);
        assertThrows("cut at " + at, RunException.class, () -> unzip(cut));
        byte[] zeroed = Arrays.copyOf(cut, whole.length + 1);
        assertThrows("zeros from " + at, RunException.class, () -> unzip(zeroed));
      }
    }
  }

  @Test
  public void aTableWithADamagedMemberIsRefusedToo() throws IOException {
    files.write("t.csv.gz", HEADER + rows(0, 3));
    Files.writeString(files.path("t.csv.gz"), "not a member", APPEND);
    FileTable table = new FileTable(files.settings("{file: t.csv.gz}"), ZoneOffset.UTC);
    assertThat(
        assertThrows(RunException.class, () -> table.load(KeyFields.of(List.of("n")), List.of()))
            .getMessage(),
        containsString("t.csv.gz: the file is cut short or damaged"));
  }

  @Test
  public void aFileThatIsReplacedFailsTheRunEvenIfItsSizeAndTimeAreKept() throws IOException {
    assertFails(
        "replaced",
        file -> {
          files.write("new", Files.readString(file).replace(",15000\n", ",99999\n"));
          Files.setLastModifiedTime(files.path("new"), Files.getLastModifiedTime(file));
          Files.move(files.path("new"), file, ATOMIC_MOVE);
        });
  }

  @Test
  public void aFileThatIsRemovedOrCutShortFailsTheRun() throws IOException {
    assertFails("removed", Files::delete);
    assertFails("cut short", file -> Files.writeString(file, HEADER + rows(0, ROWS - 1)));
  }

  @Test
  public void aFileThatIsRewrittenInPlaceFailsTheRun() throws IOException {
    assertFails("rewritten", file -> Files.writeString(file, HEADER + rows(1, 2 * ROWS)));
    assertFails(
        "rewritten",
        file -> {
          try (FileChannel channel = FileChannel.open(file, WRITE)) {
            channel.write(ByteBuffer.wrap("7".getBytes(UTF_8)), channel.size() / 2);
          }
        });
  }

  @Test
  public void aFileThatGrowsIsReadAsItWasWithItsOpenLineFinished() throws IOException {
    files.write("in.csv", HEADER + rows(0, ROWS) + "1700000000,12");
    FileRecords records = records("in.csv");
    try (Sequence.Cursor cursor = records.open(Mark.START, Mark.END)) {
      cursor.next();
      Files.writeString(files.path("in.csv"), "34\n" + rows(0, 5) + "17", APPEND);
      List<String> rest = drain(cursor);
      assertEquals(ROWS, rest.size());
      assertThat(rest.get(ROWS - 1), containsString("\"1234\""));
    }
  }

  @Test
  public void anotherMachineMayHaveItsOwnCopyButNotAnotherFile() throws IOException {
    files.write("in.csv", HEADER + rows(0, 3));
    Path path = files.path("in.csv");
    FileVersion here = FileVersion.of(path);
    FileVersion there =
        new FileVersion(
            here.realPath(),
            new FileVersion.Stat("elsewhere", here.stat().size(), 0),
            here.checksum(),
            UUID.randomUUID());
    try (PinnedStream copy = new PinnedStream(path, there, true)) {
      assertEquals(HEADER + rows(0, 3), new String(copy.readAllBytes(), UTF_8));
    }
    files.write("in.csv", HEADER + rows(1, 4));
    assertThrows(FileVersion.ChangedException.class, () -> new PinnedStream(path, there, true));
  }

  /** Changes the file under an open reader, and before the next piece's reader opens it. */
  private void assertFails(String how, Change change) throws IOException {
    files.write("in.csv", HEADER + rows(0, ROWS));
    // The file system's clock is coarse.
    Files.setLastModifiedTime(files.path("in.csv"), FileTime.fromMillis(0));
    FileRecords records = records("in.csv");
    Mark middle = records.cuts(records.size() / 2).get(0);
    try (Sequence.Cursor open = records.open(Mark.START, middle);
        Sequence.Cursor later = records.open(middle, Mark.END)) {
      open.next();
      change.apply(files.path("in.csv"));
      for (Sequence.Cursor cursor : List.of(open, later)) {
        assertThat(
            assertThrows(RunException.class, () -> drain(cursor)).getMessage(),
            containsString("in.csv: the file was " + how + " while the job was reading it"));
      }
    }
  }

  private List<String> unzip(byte[] zipped) throws IOException {
    Files.write(files.path("in.csv.gz"), zipped);
    try (Sequence.Cursor cursor = records("in.csv.gz").open(Mark.START, Mark.END)) {
      return drain(cursor);
    }
  }

  private FileRecords records(String name) {
    return files.source("{file: " + name + ", time: ts}").records(SampleFiles.demand(true));
  }

  private static List<String> drain(Sequence.Cursor cursor) {
    List<String> rows = new ArrayList<>();
    for (Outcome outcome = cursor.next(); outcome != null; outcome = cursor.next()) {
      rows.add(outcome instanceof Accepted record ? record.row().toString() : "rejected");
    }
    return rows;
  }

  private static String rows(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(n -> "1700000000," + n + "\n")
        .collect(Collectors.joining());
  }
}
