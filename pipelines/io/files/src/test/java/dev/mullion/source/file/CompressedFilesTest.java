package dev.mullion.source.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.endsWith;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertThrows;

import com.github.luben.zstd.ZstdOutputStream;
import dev.mullion.fixtures.SampleFolder.Scanned;
import dev.mullion.job.RunException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.Rule;
import org.junit.Test;

/** Compressed files, whole, damaged, misnamed and endless. */
public class CompressedFilesTest {
  private static final String SOURCE = "{file: %s, time: {field: ts, format: epoch_ms}, %s}";
  private static final List<String> ROWS = List.of("{'ts':'1','n':'a'}", "{'ts':'2','n':'b'}");

  @Rule public final SampleFiles files = new SampleFiles();

  @Test
  public void everyMemberIsReadAndNoDamageCostsARowInSilence() throws IOException {
    for (String kind : List.of("zst", "bz2")) {
      byte[] first = compress(kind, "ts,n\n1,a\n");
      assertDamageShows(
          "a.csv." + kind, ArrayUtils.addAll(first, compress(kind, "2,b\n")), first.length);
    }
    assertDamageShows("a.zip", zip("a.csv", "ts,n\n1,a\n", "b.csv", "ts,n\n2,b\n"), -1);
  }

  @Test
  public void eachFileOfAnArchiveHasItsOwnFormatHeaderAndName() throws IOException {
    byte[] archive =
        zip(
            "d/", "",
            "d/b.jsonl", "{\"ts\":\"2\",\"n\":\"b\"}\nbad",
            "d/a.tsv", "ts\tn\n1\ta\n",
            "README.md", "About",
            "__MACOSX/d/._a.tsv", "\0\5");
    Scanned scanned = read("in.zip", archive, "");
    assertEquals(ROWS, scanned.rows());
    assertNotEquals(
        scanned.events().get(0).position().partition(),
        scanned.events().get(1).position().partition());
    assertThat(scanned.rejected().get(0).origin(), endsWith("in.zip/d/b.jsonl:2"));
    assertEquals(ROWS.subList(0, 1), read("in.zip", archive, "entries: '*.tsv'").rows());
    assertFails("in.zip", zip("a.csv", "ts\n", "codes.csv", "code\n"), "", "set entries");
    assertFails("in.zip", zip(), "", "has no file");
  }

  @Test
  public void aFileOfAnotherKindIsNamedAndNeverBlamedOnItsEncoding() throws IOException {
    Map<String, byte[]> kinds =
        Map.of(
            "zstd", compress("zst", "ts\n1\n"),
            "bzip2", compress("bz2", "ts\n1\n"),
            "gzip", compress("gz", "ts\n1\n"),
            "workbook", zip("[Content_Types].xml", "<Types/>"),
            "Parquet", "PAR1\25\4\25\u00ff".getBytes(ISO_8859_1),
            "Avro", "Obj\1\4\26avro.schema\u00ff".getBytes(ISO_8859_1),
            "xz", "\u00fd7zXZ\0\0".getBytes(ISO_8859_1));
    for (Map.Entry<String, byte[]> kind : kinds.entrySet()) {
      String wrong = kind.getKey().equals("gzip") ? "a.csv.zst" : "a.csv.gz";
      for (String name : List.of("a.csv", "a.jsonl", "a", "a.zip", wrong)) {
        for (String settings : List.of("", "encoding: latin-1")) {
          String message = assertFails(name, kind.getValue(), settings, kind.getKey());
          assertThat(message, not(containsString("encoding")));
        }
      }
    }
    assertEquals(1, read("a.csv", "PAR1,ts\n0,1\n".getBytes(UTF_8), "").events().size());
  }

  @Test
  public void aFileThatExpandsWithoutEndIsRefused() throws IOException {
    assertFails("a.csv.zst", endless("zst", "1,a\n", 64), "", "2,000 times its compressed size");
    assertFails("a.csv.gz", endless("gz", "a", 2), "", "limit of 16 MiB");
    assertFails("a.csv.gz", endless("gz", " ".repeat(1_023) + "\n", 5), "", "limit of 64 MiB");
  }

  @Test
  public void aFileThatRepeatsItselfButEndsIsRead() throws IOException {
    String row = "1," + "a".repeat((1 << 20) - 3) + "\n";
    files.write("a.csv.zst", endless("zst", row, 2));
    assertEquals(
        32,
        SampleFiles.scan(files.source(SOURCE.formatted("a.csv.zst", "")), SampleFiles.demand(false))
            .events()
            .size());
  }

  /** A file that is cut at {@code boundary}, between two members, is a whole shorter one. */
  private void assertDamageShows(String name, byte[] whole, int boundary) throws IOException {
    assertEquals(ROWS, read(name, whole, "").rows());
    for (int at = 0; at < whole.length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= 0x55;
      try {
        // A file's time stamp, for one, is not data. Its name may put it in another place.
        assertEquals(
            name + " at " + at, ROWS, read(name, flipped, "").rows().stream().sorted().toList());
      } catch (RunException e) {
        assertThat(e.getMessage(), containsString(name));
      }
      if (at != boundary) {
        assertFails(name, Arrays.copyOf(whole, at), "", "cut short or damaged");
      }
    }
  }

  private String assertFails(String name, byte[] bytes, String settings, String says) {
    String message =
        assertThrows(
                name + " of " + bytes.length,
                RuntimeException.class,
                () -> read(name, bytes, settings))
            .getMessage();
    assertThat(message, containsString(says));
    return message;
  }

  private Scanned read(String name, byte[] bytes, String settings) throws IOException {
    Files.write(files.path(name), bytes);
    return files.scan(SOURCE.formatted(name, settings));
  }

  /** A header, and then {@code members} of 16 MiB each. */
  private static byte[] endless(String kind, String text, int members) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.write(compress(kind, "ts,n\n"));
    byte[] member = compress(kind, text.repeat((16 << 20) / text.length()));
    for (int i = 0; i < members; i++) {
      file.write(member);
    }
    return file.toByteArray();
  }

  private static byte[] compress(String kind, String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        switch (kind) {
          case "zst" -> new ZstdOutputStream(bytes).setChecksum(true);
          case "bz2" -> new BZip2CompressorOutputStream(bytes, 1);
          default -> new GZIPOutputStream(bytes);
        }) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  private static byte[] zip(String... namesAndTexts) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      for (int i = 0; i < namesAndTexts.length; i += 2) {
        out.putNextEntry(new ZipEntry(namesAndTexts[i]));
        out.write(namesAndTexts[i + 1].getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }
}
