package dev.mullion.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;

import dev.mullion.format.RecordText;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.Test;

/** The scanner beside the library's parser, on valid and broken rows. */
public class CsvScannerTest {
  private static final List<String> USUAL =
      List.of(
          "",
          "a",
          "12.5",
          " padded ",
          "#note",
          "longer than eight bytes",
          "\"\"",
          "\"a,b;c\"",
          "\"x\"");
  private static final List<String> ODD =
      List.of(
          "\"",
          "12\" vinyl",
          "\"a\"\"b\"",
          "\"a\nb\"",
          "\"a\"b",
          " \"a\" ",
          "é",
          "\t",
          "\0",
          "\"\r\"");

  @Test
  public void whatItSplitsIsWhatTheLibrarySplits() throws Exception {
    Random random = new Random(13);
    int taken = 0;
    int left = 0;
    for (char separator : ",;\t| #".toCharArray()) {
      StringBuilder file = new StringBuilder();
      for (int cell = 0; cell < 20_000; cell++) {
        List<String> cells = random.nextInt(8) == 0 ? ODD : USUAL;
        file.append(cells.get(random.nextInt(cells.size())))
            .append(random.nextInt(4) == 0 ? '\n' : separator);
      }
      RecordWindow window =
          new RecordWindow(new ByteArrayInputStream(file.toString().getBytes(UTF_8)));
      CsvFramer framer = new CsvFramer(separator);
      List<String> parsed = new ArrayList<>();
      CsvCells library =
          new CsvCells(
              framer,
              (column, chars, start, length, quoted) ->
                  parsed.add(quoted + new String(chars, start, length)));
      while (framer.next(window)) {
        List<String> scanned = new ArrayList<>();
        int count =
            CsvScanner.split(
                window.bytes(),
                window.start(),
                window.length(),
                separator,
                (column, bytes, start, length, quoted) ->
                    scanned.add(quoted + new String(bytes, start, length, UTF_8)));
        if (count == CsvScanner.UNSURE) {
          left++;
        } else if (!framer.isBlank(window)) {
          taken++;
          String row = RecordText.decode(window.bytes(), window.start(), window.length(), "");
          parsed.clear();
          assertThat(row, count, is(library.split(row)));
          assertThat(row, scanned, is(parsed));
        }
      }
    }
    assertThat(taken, is(greaterThan(10_000)));
    assertThat(left, is(greaterThan(5_000)));
  }
}
