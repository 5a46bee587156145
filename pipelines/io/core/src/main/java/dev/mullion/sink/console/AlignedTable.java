package dev.mullion.sink.console;

import dev.mullion.row.Layout;
import dev.mullion.sink.spool.SpooledRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Aligns lines of {@link TableCells}, a page at a time. Columns only ever widen, and the header is
 * repeated when the fields change.
 */
final class AlignedTable {
  /** One long cell should not push every row's other columns off the screen. */
  private static final int WIDEST_COLUMN = 60;

  private static final String GAP = "  ";
  private static final Pattern NUMBER = Pattern.compile("(-?\\d+(\\.\\d+)?)?");

  private final TableCells cells;
  private @Nullable Layout layout;
  private int[] widths = {};
  private boolean[] holdsText = {};

  AlignedTable(TableCells cells) {
    this.cells = cells;
  }

  String render(List<SpooledRow> page) {
    StringBuilder text = new StringBuilder();
    for (int from = 0; from < page.size(); ) {
      Layout fields = page.get(from).layout();
      List<String[]> rows = new ArrayList<>();
      for (; from < page.size() && page.get(from).layout().equals(fields); from++) {
        rows.add(split(page.get(from).text()));
      }
      render(fields, rows, text);
    }
    return text.toString();
  }

  private void render(Layout fields, List<String[]> rows, StringBuilder text) {
    String[] header = split(cells.header(fields));
    boolean isNew = !fields.equals(layout);
    if (isNew) {
      text.append(layout == null ? "" : "\n");
      layout = fields;
      widths = new int[header.length];
      holdsText = new boolean[header.length];
    }
    for (int column = 0; column < header.length; column++) {
      widen(column, header[column]);
      for (String[] row : rows) {
        widen(column, row[column]);
        holdsText[column] |= !NUMBER.matcher(row[column]).matches();
      }
    }
    if (isNew) {
      append(header, text);
      append(Arrays.stream(widths).mapToObj("-"::repeat).toArray(String[]::new), text);
    }
    rows.forEach(row -> append(row, text));
  }

  private void widen(int column, String cell) {
    widths[column] = Math.max(widths[column], Math.min(WIDEST_COLUMN, width(cell)));
  }

  private void append(String[] row, StringBuilder text) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < row.length; column++) {
      String padding = " ".repeat(Math.max(0, widths[column] - width(row[column])));
      line.append(holdsText[column] ? row[column] + padding : padding + row[column]).append(GAP);
    }
    text.append(line.toString().stripTrailing()).append('\n');
  }

  private static String[] split(String line) {
    return line.split(TableCells.BETWEEN_CELLS, -1);
  }

  private static int width(String cell) {
    return cell.codePointCount(0, cell.length());
  }
}
