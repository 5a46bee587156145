package dev.mullion.source.file;

import dev.mullion.format.RecordText;
import dev.mullion.format.UnreadableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads rows under one separator, to see whether it is the file's. */
final class CsvTrial {
  private static final int MAX_COLUMNS = 100_000;

  private final CsvFramer framer;
  private final CsvCells splitter;
  private final List<String> cells = new ArrayList<>();

  private CsvTrial(char separator) {
    framer = new CsvFramer(separator);
    splitter =
        new CsvCells(
            framer,
            (column, chars, start, length, quoted) -> {
              if (column < MAX_COLUMNS) {
                cells.add(new String(chars, start, length));
              }
            });
  }

  static List<CsvTrial> ofEach(String separators) {
    return separators.chars().mapToObj(separator -> new CsvTrial((char) separator)).toList();
  }

  /** Whether the line at which the window has begun is an empty row under any separator. */
  static boolean isBlank(List<CsvTrial> trials, RecordWindow window) throws IOException {
    Framer.LINES.next(window);
    window.rewind();
    for (CsvTrial trial : trials) {
      if (trial.framer.isBlank(window)) {
        return true;
      }
    }
    return false;
  }

  /** The next row as a header. The window is left before it. */
  CsvHeader read(RecordWindow window) throws IOException, UnreadableException {
    try {
      framer.next(window);
    } catch (RecordWindow.TooLongException e) {
      // Under the wrong separator, a closing quote can look like an opening one.
      throw new UnreadableException(RecordText.TOO_LONG);
    } finally {
      window.rewind();
    }
    cells.clear();
    String row =
        RecordText.decode(window.bytes(), window.start(), window.length(), FileStart.ENCODING_FIX);
    if (splitter.split(row) > MAX_COLUMNS) {
      throw new UnreadableException("the row is past the limit of 100,000 columns");
    }
    boolean spaced =
        cells.size() > 1
            && row.contains(framer.separator() + " ")
            && !row.matches("(?s).*\\Q" + framer.separator() + "\\E[^ ].*");
    return new CsvHeader(
        framer.separator(),
        cells.stream().map(cell -> cell.replace('\u00a0', ' ').strip()).toList(),
        spaced);
  }
}
