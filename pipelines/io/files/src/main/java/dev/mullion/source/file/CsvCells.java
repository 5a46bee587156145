package dev.mullion.source.file;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvReader.CsvReaderBuilder;
import dev.mullion.format.RecordText;
import dev.mullion.format.UnreadableException;
import java.io.Reader;
import java.util.Iterator;

/**
 * Splits the row that a {@link CsvFramer} last found into cells, with no string for those unused.
 */
final class CsvCells {
  /** Takes each cell of a row, without its quotes. */
  interface CharReceiver {
    void cell(int column, char[] chars, int start, int length, boolean quoted);
  }

  private final CsvFramer framer;
  private final Handler handler;
  private final OneRow feed = new OneRow();
  private final Iterator<Integer> rows;

  CsvCells(CsvFramer framer, CharReceiver receiver) {
    this.framer = framer;
    this.handler = new Handler(receiver);
    this.rows = parser().build(handler, feed).iterator();
  }

  /** Gives the receiver each cell, and returns how many there were. */
  int split(String row) throws UnreadableException {
    String fault = framer.fault();
    if (fault != null) {
      throw new UnreadableException(fault);
    }
    if (framer.quotesAreText()) {
      return splitAtEverySeparator(row);
    }
    if (!framer.isPadded()) {
      feed.offer(row);
      return rows.next();
    }
    // This option selects a much slower parser.
    try {
      return parser().trimWhitespacesAroundQuotes(true).ofSingleCsvRecord(handler, row);
    } catch (CsvParseException e) {
      throw new UnreadableException("the row's quotes do not pair up");
    }
  }

  /** A cell that is properly quoted still loses its quotes, as it does in any other row. */
  private int splitAtEverySeparator(String row) {
    String[] cells = row.split(String.valueOf(framer.separator()), -1);
    for (int column = 0; column < cells.length; column++) {
      String cell = cells[column];
      String inner = cell.length() < 2 ? "" : cell.substring(1, cell.length() - 1);
      boolean quoted =
          cell.length() >= 2
              && cell.startsWith("\"")
              && cell.endsWith("\"")
              && !inner.replace("\"\"", "").contains("\"");
      char[] chars = (quoted ? inner.replace("\"\"", "\"") : cell).toCharArray();
      handler.receiver.cell(column, chars, 0, chars.length, quoted);
    }
    return cells.length;
  }

  private CsvReaderBuilder parser() {
    return CsvReader.builder()
        .fieldSeparator(framer.separator())
        .commentCharacter(framer.separator() == '#' ? '!' : '#')
        .skipEmptyLines(false)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .maxBufferSize(2 * RecordText.MAX_BYTES);
  }

  private static final class Handler extends AbstractBaseCsvCallbackHandler<Integer> {
    private final CharReceiver receiver;

    Handler(CharReceiver receiver) {
      this.receiver = receiver;
    }

    @Override
    protected void handleField(int column, char[] chars, int start, int length, boolean quoted) {
      receiver.cell(column, chars, start, length, quoted);
    }

    @Override
    protected Integer buildRecord() {
      return getFieldCount();
    }
  }

  /** Feeds one parser a row at a time, which is far cheaper than a parser for each. */
  private static final class OneRow extends Reader {
    private String row = "";
    private int given;

    void offer(String newRow) {
      row = newRow;
      given = 0;
    }

    @Override
    public int read(char[] into, int at, int room) {
      int count = Math.min(room, row.length() - given);
      row.getChars(given, given + count, into, at);
      given += count;
      if (count == room) {
        return count;
      }
      // Not LF, which the parser would pass over as the rest of a CRLF after a CR inside quotes.
      into[at + count] = '\r';
      return count + 1;
    }

    @Override
    public void close() {}
  }
}
