package dev.mullion.source.file;

import dev.mullion.format.RecordText;
import dev.mullion.format.UnreadableException;
import dev.mullion.row.Layout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file's header: the first row that, under some separator, holds every field the job names.
 *
 * @param names the cells without surrounding spaces, empty where a column has no name
 * @param spaced whether a space follows each separator, as it then does in the rows
 */
record CsvHeader(char separator, List<String> names, boolean spaced) {
  /** Lets a misspelt field be reported without reading a large file to its end. */
  private static final int MAX_ROWS_ABOVE = 1_000;

  private static final int MAX_COLUMNS = 100_000;

  /**
   * Finds the header, and leaves the window on it. Empty if the file has only blank rows.
   *
   * @param separators those to try; of two that fit equally, the earlier wins
   */
  static Optional<CsvHeader> find(RecordWindow window, String separators, Wanted wanted)
      throws IOException {
    List<Trial> trials =
        separators.chars().mapToObj(separator -> new Trial((char) separator)).toList();
    List<String> named = wanted.names();
    Comparator<CsvHeader> fit =
        Comparator.<CsvHeader>comparingInt(header -> -header.lacking(named).size())
            .thenComparingInt(CsvHeader::namedColumns);
    CsvHeader best = null;
    String fault = null;

    for (int rows = 0; rows <= MAX_ROWS_ABOVE && window.begin(); rows++) {
      if (!isBlankUnderAny(trials, window)) {
        for (Trial trial : trials) {
          try {
            CsvHeader header = trial.read(window);
            best = best == null || fit.compare(header, best) > 0 ? header : best;
          } catch (UnreadableException e) {
            fault = fault == null ? "line " + window.line() + ": " + e.getMessage() : fault;
          }
          window.rewind();
        }
      }
      if (best != null && best.lacking(named).isEmpty()) {
        new CsvFramer(best.separator).next(window);
        return Optional.of(best);
      }
      Framer.LINES.next(window);
    }
    if (best == null && fault == null && !window.begin()) {
      return Optional.empty();
    }
    throw notFound(best, fault, wanted);
  }

  /** The column that {@code name} means, or {@link Layout#ABSENT}. */
  int columnOf(String name) throws IOException {
    List<Integer> exact = new ArrayList<>();
    List<Integer> loose = new ArrayList<>();
    for (int column = 0; column < names.size(); column++) {
      if (Layout.fold(names.get(column)).equals(Layout.fold(name))) {
        (names.get(column).equals(name) ? exact : loose).add(column);
      }
    }
    List<Integer> matches = exact.isEmpty() ? loose : exact;
    if (matches.size() > 1) {
      throw new IOException(
          "the field \"%s\" could be column %d or column %d of the header; rename one of them"
              .formatted(name, matches.get(0) + 1, matches.get(1) + 1));
    }
    return matches.isEmpty() ? Layout.ABSENT : matches.get(0);
  }

  /** How many columns there are up to the last one with a name. */
  int namedColumns() {
    int count = names.size();
    while (count > 0 && names.get(count - 1).isEmpty()) {
      count--;
    }
    return count;
  }

  private List<String> lacking(List<String> named) {
    Layout layout = Layout.of(names);
    return named.stream().filter(name -> layout.indexOf(name) == Layout.ABSENT).toList();
  }

  private static boolean isBlankUnderAny(List<Trial> trials, RecordWindow window)
      throws IOException {
    Framer.LINES.next(window);
    window.rewind();
    for (Trial trial : trials) {
      if (trial.framer.isBlank(window)) {
        return true;
      }
    }
    return false;
  }

  private static IOException notFound(
      @Nullable CsvHeader best, @Nullable String fault, Wanted wanted) {
    if (best == null) {
      return new IOException("no header was found" + (fault == null ? "" : "; " + fault));
    }
    List<String> lacking = best.lacking(wanted.names());
    boolean looksLikeHeader = lacking.size() < wanted.names().size();
    String hint = "";
    if (!looksLikeHeader && fault != null) {
      hint = "; the header may be unreadable, as on " + fault;
    } else if (best.names.size() == 1) {
      hint = "; if its separator is not a comma, semicolon, tab or bar, set separator";
    }
    return wanted.missing(
        lacking.get(0), best.names.stream().filter(name -> !name.isEmpty()).toList(), hint);
  }

  /** Reads rows under one separator. */
  private static final class Trial {
    private final CsvFramer framer;
    private final CsvCells splitter;
    private final List<String> cells = new ArrayList<>();

    Trial(char separator) {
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

    CsvHeader read(RecordWindow window) throws IOException, UnreadableException {
      try {
        framer.next(window);
      } catch (RecordWindow.TooLongException e) {
        // Under the wrong separator, a closing quote can look like an opening one.
        throw new UnreadableException(RecordText.TOO_LONG);
      }
      cells.clear();
      String row =
          RecordText.decode(window.bytes(), window.start(), window.length(), Encodings.FIX);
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
}
