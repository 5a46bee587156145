package dev.mullion.source.file;

import static dev.mullion.source.file.RecordWindow.EOF;

import dev.mullion.format.RecordText;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Finds CSV rows, which end at the first line break outside quotes. A row with broken quoting ends
 * with its first line, so that it cannot swallow the good rows below it.
 */
final class CsvFramer implements Framer {
  private static final char QUOTE = '"';

  /** Each broken row makes the lines it ran into be read again, which could take quadratic time. */
  private static final long MAX_REREAD_BYTES = 16L * RecordText.MAX_BYTES;

  private final char separator;
  private final @Nullable TabLines tabLines;
  private @Nullable String fault;
  private boolean quotesAreText;
  private boolean padded;
  private long rereadBytes;

  CsvFramer(char separator) {
    this(separator, null);
  }

  private CsvFramer(char separator, @Nullable TabLines tabLines) {
    this.separator = separator;
    this.tabLines = tabLines;
  }

  /** The framer for the rows of a file with these columns. */
  static CsvFramer below(CsvHeader header) {
    return new CsvFramer(
        header.separator(), header.separator() == '\t' ? new TabLines(header) : null);
  }

  char separator() {
    return separator;
  }

  /** What is wrong with the last row's quotes, if anything. */
  @Nullable String fault() {
    return fault;
  }

  /** Whether the last row has spaces between a separator and a quote. */
  boolean isPadded() {
    return padded;
  }

  /** Whether the last row is cut at every separator, whatever quotes it holds. */
  boolean quotesAreText() {
    return quotesAreText;
  }

  /** Whether the last row's quotes, if it has any, are those of standard CSV. */
  boolean isPlain() {
    return fault == null && !padded && !quotesAreText;
  }

  @Override
  public boolean next(RecordWindow window) throws IOException {
    if (!window.begin()) {
      return false;
    }
    fault = null;
    padded = false;
    quotesAreText = false;
    int breaks = 0;
    int at = window.findBreakOr(QUOTE, 0);
    if (tabLines != null && window.peek(at) == QUOTE) {
      TabLines.Quotes quotes = tabLines.judge(window);
      if (quotes == TabLines.Quotes.UNCLOSED) {
        return endBroken(
            window,
            tabLines.reached(),
            "a quoted cell is not closed, or goes on after its closing quote");
      } else if (quotes == TabLines.Quotes.TEXT) {
        quotesAreText = true;
        window.endWithLine(window.findBreakOr('\n', at), 0);
        return true;
      }
    }
    for (; window.peek(at) == QUOTE; at = window.findBreakOr(QUOTE, at)) {
      if (!opensCell(window, at++)) {
        continue;
      }
      while (true) {
        at = window.findBreakOr(QUOTE, at);
        int c = window.peek(at);
        if (c == EOF) {
          return endBroken(window, at, "a quote opens a cell and none closes it");
        } else if (c != QUOTE) {
          breaks += window.endsLine(at++) ? 1 : 0;
        } else if (window.peek(++at) == QUOTE) {
          at++;
        } else {
          break;
        }
      }
      for (; isPadding(window.peek(at)); at++) {
        padded = true;
      }
      int c = window.peek(at);
      if (c != separator && c != '\n' && c != '\r' && c != EOF) {
        return endBroken(
            window, at, "a quoted cell is not closed, or goes on after its closing quote");
      }
    }
    window.endWithLine(at, breaks);
    return true;
  }

  /** Spreadsheets save an empty row as bare separators, or as pairs of quotes. */
  @Override
  public boolean isBlank(RecordWindow window) throws IOException {
    for (int at = 0; at < window.length(); at++) {
      int c = window.peek(at);
      if (c == QUOTE && window.peek(at + 1) == QUOTE && window.peek(at + 2) != QUOTE) {
        at++;
      } else if (c != separator && c != ' ' && c != '\t') {
        return false;
      }
    }
    return true;
  }

  /** A quote anywhere else, as in {@code 12" vinyl}, is plain text. */
  private boolean opensCell(RecordWindow window, int quoteAt) throws IOException {
    int cellStart = quoteAt;
    while (cellStart > 0 && isPadding(window.peek(cellStart - 1))) {
      cellStart--;
    }
    boolean opens = cellStart == 0 || window.peek(cellStart - 1) == separator;
    padded |= opens && cellStart < quoteAt;
    return opens;
  }

  private boolean isPadding(int c) {
    return c == ' ' && separator != ' ';
  }

  private boolean endBroken(RecordWindow window, int reached, String problem) throws IOException {
    fault = problem + "; a quote inside quotes is written twice";
    window.endWithLine(window.findBreakOr('\n', 0), 0);
    rereadBytes += Math.max(0, reached - window.length());
    if (rereadBytes > MAX_REREAD_BYTES) {
      throw new IOException(
          "so many quotes are unpaired that the rows cannot be told apart; here " + fault);
    }
    return true;
  }
}
