package dev.mullion.source.file;

import static dev.mullion.source.file.RecordWindow.EOF;

import java.io.IOException;

/**
 * Judges the quotes of a tab-separated file, which databases write with no quoting at all and
 * spreadsheets with the quoting of CSV. A line with a cell for each column is a row, so quotes
 * count as quoting only where they take no tab from such a line and join no two of them.
 */
final class TabLines {
  /** What the quotes of one row are. */
  enum Quotes {
    QUOTING,
    /** Plain text, in a line that is a row. */
    TEXT,
    /** The start of a cell that would swallow a row below. */
    UNCLOSED
  }

  private final int fewestCells;
  private final int mostCells;
  private int reached;

  TabLines(CsvHeader header) {
    fewestCells = header.namedColumns();
    mostCells = header.names().size();
  }

  /** How far the last {@link #judge} read. */
  int reached() {
    return reached;
  }

  /** Judges the row at which the window has begun. */
  Quotes judge(RecordWindow window) throws IOException {
    boolean inQuotes = false;
    boolean unfit = false;
    boolean atCellStart = true;
    int cells = 1;
    int cellsOnLine = 1;
    int wholeLines = 0;
    Quotes otherwise = null;
    for (reached = 0; ; reached++) {
      int c = window.peek(reached);
      if (c == '\t') {
        cellsOnLine++;
        cells += inQuotes ? 0 : 1;
        unfit |= inQuotes;
      } else if (c == '"' && inQuotes && window.peek(reached + 1) == '"') {
        reached++;
      } else if (c == '"' && inQuotes) {
        inQuotes = false;
        if (!endsCell(window, reached + 1)) {
          return otherwise != null ? otherwise : ofBrokenLine(window, cellsOnLine);
        }
      } else if (c == '"') {
        inQuotes = atCellStart;
      } else if (c == '\n' || c == '\r' || c == EOF) {
        wholeLines += isWhole(cellsOnLine) ? 1 : 0;
        if (otherwise == null) {
          otherwise = wholeLines > 0 ? Quotes.TEXT : Quotes.UNCLOSED;
        }
        cellsOnLine = 1;
        if ((wholeLines > 0 && unfit) || wholeLines > 1 || (inQuotes && c == EOF)) {
          return otherwise;
        }
        if (!inQuotes) {
          return wholeLines == 0 || isWhole(cells) ? Quotes.QUOTING : otherwise;
        }
      }
      atCellStart = c == '\t' || (atCellStart && c == ' ');
    }
  }

  /** For a first line whose quotes have gone wrong at {@link #reached}. */
  private Quotes ofBrokenLine(RecordWindow window, int cellsSoFar) throws IOException {
    int cells = cellsSoFar;
    for (int end = window.findBreakOr('\n', reached); reached < end; reached++) {
      cells += window.peek(reached) == '\t' ? 1 : 0;
    }
    return isWhole(cells) ? Quotes.TEXT : Quotes.UNCLOSED;
  }

  private boolean isWhole(int cells) {
    return cells >= fewestCells && cells <= mostCells;
  }

  private static boolean endsCell(RecordWindow window, int from) throws IOException {
    int at = from;
    while (window.peek(at) == ' ') {
      at++;
    }
    int c = window.peek(at);
    return c == '\t' || c == '\n' || c == '\r' || c == EOF;
  }
}
