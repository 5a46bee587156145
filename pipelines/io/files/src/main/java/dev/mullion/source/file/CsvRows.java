package dev.mullion.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.column.BatchBuilder;
import dev.mullion.format.RecordParser;
import dev.mullion.format.UnreadableException;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.TextMark;
import dev.mullion.source.Demand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes rows of the wanted columns from the records that a {@link CsvFramer} finds. */
final class CsvRows implements RecordParser {
  private static final int UNUSED = -1;

  /** How MySQL, Postgres and Hive dump a null. In quotes it is text. */
  private static final String DUMPED_NULL = "\\N";

  private final CsvCells cells;
  private final CsvFramer framer;
  private final CsvScanner.ByteReceiver scanned = this::take;
  private final TextMark decimalMark;
  private final Set<String> nullMarks;
  private final byte[][] nullMarkBytes;
  private final String countedBy;
  private final boolean spaced;
  private final int namedColumns;

  /** For each column of the header, its place in a row. */
  private final int[] slots;

  private final Layout layout;

  /** With the nameless columns at the header's end, for the rare row that has something in them. */
  private final Layout wideLayout;

  private @Nullable Object[] values = {};
  private int lastFilledColumn;

  private BatchBuilder target = new BatchBuilder();

  CsvRows(CsvHeader header, CsvFramer framer, FileDialect dialect, Demand demand)
      throws IOException {
    this.decimalMark = dialect.decimalMarkFor(header.separator());
    this.nullMarks = dialect.nulls() == null ? Set.of() : dialect.nulls().marks();
    this.nullMarkBytes =
        nullMarks.stream().map(mark -> mark.getBytes(UTF_8)).toArray(byte[][]::new);
    this.countedBy = dialect.namesColumns() ? "the file" : "the header";
    this.spaced = header.spaced();
    this.namedColumns = header.namedColumns();

    Set<Integer> used = new HashSet<>();
    for (String name : demand.kept()) {
      used.add(header.columnOf(name));
    }
    List<String> names = distinct(header.names());
    List<String> kept = new ArrayList<>();
    slots = new int[names.size()];
    Arrays.fill(slots, UNUSED);
    for (int column = 0; column < slots.length; column++) {
      if (demand.wholeRows() || used.contains(column)) {
        slots[column] = kept.size();
        kept.add(names.get(column));
      }
    }
    wideLayout = Layout.of(kept);
    layout = kept.size() > namedColumns ? Layout.of(kept.subList(0, namedColumns)) : wideLayout;
    this.framer = framer;
    cells = new CsvCells(framer, this::take);
  }

  Layout layout() {
    return layout;
  }

  @Override
  public boolean scan(byte[] bytes, int start, int length, BatchBuilder out) {
    if (!framer.isPlain()) {
      return false;
    }
    target = out;
    lastFilledColumn = 0;
    out.begin(layout);
    int count = CsvScanner.split(bytes, start, length, framer.separator(), scanned);
    return count >= namedColumns && lastFilledColumn < namedColumns;
  }

  @Override
  public Row parse(String record) throws UnreadableException {
    begin();
    int count = cells.split(record);
    if (!fitsHeader(count)) {
      throw new UnreadableException(
          "the row has %d %s where %s has %d; %s"
              .formatted(
                  count,
                  count == 1 ? "cell" : "cells",
                  countedBy,
                  slots.length,
                  count < namedColumns
                      ? "an empty cell still needs its separator"
                      : "a cell that holds the separator needs quotes"));
    }
    return row();
  }

  private void begin() {
    values = new Object[wideLayout.size()];
    lastFilledColumn = 0;
  }

  private boolean fitsHeader(int cellCount) {
    return cellCount >= namedColumns && lastFilledColumn < slots.length;
  }

  private Row row() {
    if (layout.size() < values.length && lastFilledColumn < namedColumns) {
      return Row.of(layout, Arrays.copyOf(values, layout.size()));
    }
    return Row.of(wideLayout, values);
  }

  private void take(int column, char[] chars, int start, int length, boolean quoted) {
    int space = length > 0 && mayBeginWithSpace(column, quoted) && chars[start] == ' ' ? 1 : 0;
    if (length > space && fill(column)) {
      String text = new String(chars, start + space, length - space);
      boolean isNull = (!quoted && text.equals(DUMPED_NULL)) || nullMarks.contains(text);
      values[slots[column]] = isNull ? null : decimalMark.text(text);
    }
  }

  private void take(int column, byte[] ascii, int start, int length, boolean quoted) {
    if (column >= namedColumns) {
      lastFilledColumn = length > 0 ? column : lastFilledColumn;
    } else if (slots[column] != UNUSED) {
      int space = length > 0 && mayBeginWithSpace(column, quoted) && ascii[start] == ' ' ? 1 : 0;
      if (isNull(ascii, start + space, length - space, quoted)) {
        target.none();
      } else {
        target.ascii(ascii, start + space, length - space, decimalMark);
      }
    }
  }

  private boolean isNull(byte[] ascii, int start, int length, boolean quoted) {
    if (length == 0
        || (length == 2 && ascii[start] == '\\' && ascii[start + 1] == 'N' && !quoted)) {
      return true;
    }
    for (byte[] mark : nullMarkBytes) {
      if (Arrays.equals(mark, 0, mark.length, ascii, start, start + length)) {
        return true;
      }
    }
    return false;
  }

  private boolean mayBeginWithSpace(int column, boolean quoted) {
    return spaced && column > 0 && !quoted;
  }

  /** Notes that the column has something in it, and returns whether that is wanted. */
  private boolean fill(int column) {
    lastFilledColumn = column;
    return column < slots.length && slots[column] != UNUSED;
  }

  /** Names a nameless column {@code column_3}, and the second of two alike {@code note_3}. */
  private static List<String> distinct(List<String> names) {
    Set<String> taken = new HashSet<>(names);
    Set<String> seen = new HashSet<>();
    List<String> distinct = new ArrayList<>();
    for (String name : names) {
      String unique = name;
      if (name.isEmpty() || !seen.add(name)) {
        unique = name.isEmpty() ? "column" : name;
        do {
          unique += "_" + (distinct.size() + 1);
        } while (!taken.add(unique));
      }
      distinct.add(unique);
    }
    return distinct;
  }
}
