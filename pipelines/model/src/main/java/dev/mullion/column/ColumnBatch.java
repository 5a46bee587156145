package dev.mullion.column;

import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.io.IOException;
import java.io.OutputStream;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * Events whose values can be read by column. It is also a plain list, which makes each row when it
 * is first asked for, so a step that knows nothing of columns can read it too.
 */
public final class ColumnBatch extends AbstractList<Event<Row>> implements RandomAccess {
  /** In place of a cell, for a record that lacks the field. */
  static final int ABSENT = Layout.ABSENT;

  /** In place of a cell, for a record whose row must be asked. */
  static final int IN_ROW = Field.NESTED;

  final BatchCells cells;

  private int size;

  /** Null for a record that has only a row. */
  private @Nullable Layout[] layouts;

  private int[] firstCells;

  /** Threads that race for a row lose only the saving. */
  private @Nullable Row[] rows;

  private long[] times;
  private Position[] positions;
  private long[] watermarks;

  ColumnBatch(int capacity, BatchCells cells) {
    this.cells = cells;
    layouts = new Layout[capacity];
    firstCells = new int[capacity];
    rows = new Row[capacity];
    times = new long[capacity];
    positions = new Position[capacity];
    watermarks = new long[capacity];
  }

  void append(
      @Nullable Layout layout,
      int firstCell,
      @Nullable Row row,
      long time,
      Position position,
      long watermark) {
    if (size == times.length) {
      layouts = Arrays.copyOf(layouts, 2 * size);
      firstCells = Arrays.copyOf(firstCells, 2 * size);
      rows = Arrays.copyOf(rows, 2 * size);
      times = Arrays.copyOf(times, 2 * size);
      positions = Arrays.copyOf(positions, 2 * size);
      watermarks = Arrays.copyOf(watermarks, 2 * size);
    }
    layouts[size] = layout;
    firstCells[size] = firstCell;
    rows[size] = row;
    times[size] = time;
    positions[size] = position;
    watermarks[size++] = watermark;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Event<Row> get(int index) {
    return event(index, row(Objects.checkIndex(index, size)));
  }

  /** A record's event, with {@code value} in place of its row. */
  public <T> Event<T> event(int index, T value) {
    return new Event<>(value, times[index], positions[index], watermarks[index]);
  }

  /** A record's event time. */
  public long time(int index) {
    return times[index];
  }

  /** Changes a record's watermark. Only its source may, before it hands the batch on. */
  public void setWatermark(int index, long watermark) {
    watermarks[index] = watermark;
  }

  public Row row(int index) {
    Row row = rows[index];
    if (row == null) {
      row = cells.row(Objects.requireNonNull(layouts[index]), firstCells[index]);
      rows[index] = row;
    }
    return row;
  }

  /** Writes what {@link RowCoder} would, without making the row. */
  public void encodeRow(int index, OutputStream out) throws IOException {
    Layout layout = layouts[index];
    if (layout == null) {
      RowCoder.of().encode(row(index), out);
      return;
    }
    RowCoder.writeNames(layout, out);
    for (int i = 0; i < layout.size(); i++) {
      cells.encode(firstCells[index] + i, out);
    }
  }

  /** Each record's cell for {@code field}, or {@link #ABSENT} or {@link #IN_ROW}. */
  @SuppressWarnings("ReferenceEquality") // Comparing equal layouts costs more than a look-up.
  int[] cellsOf(Field field) {
    int[] found = new int[size];
    Layout known = null;
    int place = IN_ROW;
    for (int i = 0; i < size; i++) {
      Layout layout = layouts[i];
      if (layout != known) {
        known = layout;
        place = layout == null ? IN_ROW : field.wholeIndexIn(layout);
      }
      found[i] = place < 0 ? place : firstCells[i] + place;
    }
    return found;
  }
}
