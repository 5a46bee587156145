package dev.mullion.source.file;

import dev.mullion.format.ByteSearch;

/**
 * Splits the usual CSV row straight from its bytes. It takes only what it is sure of: printable
 * ASCII, in cells that are bare or are quoted with no quote inside. Any other row, valid or not, is
 * left to {@link CsvCells}.
 */
final class CsvScanner {
  static final int UNSURE = -1;

  /** Takes each cell of a row, without its quotes. */
  interface ByteReceiver {
    void cell(int column, byte[] bytes, int start, int length, boolean quoted);
  }

  private CsvScanner() {}

  /** Returns how many cells the row has or, perhaps after giving some of them, {@link #UNSURE}. */
  static int split(byte[] bytes, int start, int length, char separator, ByteReceiver receiver) {
    int end = start + length;
    int column = 0;
    for (int at = start; ; at++) {
      boolean quoted = at < end && bytes[at] == '"';
      int first = quoted ? at + 1 : at;
      at = ByteSearch.unusualOr(quoted ? '"' : separator, bytes, first, end);
      receiver.cell(column++, bytes, first, at - first, quoted);
      if (quoted && (at == end || bytes[at++] != '"')) {
        return UNSURE;
      }
      if (at == end) {
        return column;
      }
      if (bytes[at] != separator) {
        return UNSURE;
      }
    }
  }
}
