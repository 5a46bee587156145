package dev.mullion.column;

import dev.mullion.row.Decimals;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.TextMark;
import dev.mullion.row.ValueSink;
import dev.mullion.row.ValueType;
import dev.mullion.time.TimeReader;
import dev.mullion.transforms.event.Position;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@link ColumnBatch}es, on one thread. A record is begun, given a value for each of its
 * fields in order, timed, and then added. One that is not added is dropped when the next begins.
 */
public final class BatchBuilder implements ValueSink {
  private static final long LEAST_OF_TOO_MANY_DIGITS = 1_000_000_000_000_000_000L;
  private static final int NANOS_PER_MILLI = 1_000_000;

  private final DecimalColumn scratch = new DecimalColumn(1);
  private ColumnBatch batch = new ColumnBatch(1, new BatchCells(0, 0));
  private BatchCells cells = batch.cells;

  // The pending record, whose values begin here.
  private int firstCell;
  private int firstText;
  private @Nullable Layout layout;
  private @Nullable Row row;
  private long time;
  private int nanos;

  @Override
  public void begin(Layout fields) {
    cells.size = firstCell;
    cells.textSize = firstText;
    layout = fields;
    row = null;
  }

  /** Begins a record that is a row already, and so needs no values. */
  public void begin(Row whole) {
    begin(whole.layout());
    layout = null;
    row = whole;
  }

  /** Names the pending record's fields, where they are known only after its values. */
  public void name(Layout fields) {
    layout = fields;
  }

  @Override
  public void none() {
    cells.add(BatchCells.NULL, 0);
  }

  @Override
  public void ascii(byte[] bytes, int start, int length) {
    cells.addText(bytes, start, length, TextMark.UNSTATED);
  }

  /** Text from a source that knows something of its decimal mark. */
  public void ascii(byte[] bytes, int start, int length, TextMark mark) {
    cells.addText(bytes, start, length, mark);
  }

  @Override
  public void decimal(long unscaled, int scale) {
    if (scale >= 0
        && scale <= Decimals.LONG_DIGITS
        && unscaled < LEAST_OF_TOO_MANY_DIGITS
        && unscaled > -LEAST_OF_TOO_MANY_DIGITS) {
      cells.add(BatchCells.DECIMAL + scale, unscaled);
    } else {
      cells.addObject(BigDecimal.valueOf(unscaled, scale));
    }
  }

  @Override
  public void time(long epochNanos) {
    cells.add(BatchCells.TIME, epochNanos);
  }

  @Override
  public void truth(boolean truth) {
    cells.add(BatchCells.TRUTH, truth ? 1 : 0);
  }

  @Override
  public void value(@Nullable Object value) {
    if (value == null) {
      none();
    } else {
      cells.addObject(value);
    }
  }

  /** The pending record's fields, or null if it began as a row. */
  public @Nullable Layout layout() {
    return layout;
  }

  /** The pending record as a row. */
  public Row row() {
    if (row == null) {
      row = cells.row(Objects.requireNonNull(layout), firstCell);
    }
    return row;
  }

  /** The time in a field of the pending record, or {@link TimeReader#UNSURE}. */
  public long epochNanos(int field, TimeReader reader) {
    int cell = firstCell + field;
    if (cells.isText(cell)) {
      return reader.epochNanos(cells.text, cells.start(cell), cells.length(cell));
    }
    int kind = cells.kinds[cell];
    return kind == BatchCells.DECIMAL
        ? reader.epochNanos(cells.bits[cell])
        : kind == BatchCells.TIME ? cells.bits[cell] : TimeReader.UNSURE;
  }

  /**
   * Gives a field of the pending record its declared type, and returns whether that was plain.
   *
   * @param timeReader reads the field if it is declared a time; null to leave that to the row
   */
  public boolean convert(int field, ValueType type, @Nullable TimeReader timeReader) {
    int cell = firstCell + field;
    row = null;
    if (cells.kinds[cell] == BatchCells.NULL) {
      return true;
    } else if (type == ValueType.TIME) {
      long at = timeReader == null ? TimeReader.UNSURE : epochNanos(field, timeReader);
      return at != TimeReader.UNSURE && set(cell, BatchCells.TIME, at);
    } else if (type == ValueType.INTEGER || type == ValueType.DECIMAL) {
      cells.readDecimal(cell, scratch, 0);
      int scale = scratch.scale(0);
      return (scale == 0 || (scale > 0 && type == ValueType.DECIMAL))
          && set(cell, BatchCells.DECIMAL + scale, scratch.unscaled(0));
    }
    return type == ValueType.TEXT
        ? cells.isText(cell)
        : type == ValueType.BOOLEAN && cells.kinds[cell] == BatchCells.TRUTH;
  }

  private boolean set(int cell, int kind, long bits) {
    cells.set(cell, kind, bits);
    return true;
  }

  /** Sets the pending record's time, with its digits below a millisecond. */
  public void setTime(long epochMillis, int nanosPastMillis) {
    time = epochMillis;
    nanos = nanosPastMillis;
  }

  public void setTime(long epochNanos) {
    setTime(Math.floorDiv(epochNanos, NANOS_PER_MILLI), Math.floorMod(epochNanos, NANOS_PER_MILLI));
  }

  /** The pending record's time, in epoch milliseconds. */
  public long eventTime() {
    return time;
  }

  /**
   * Adds the pending record as an event.
   *
   * @param position the record's own, to which the finer digits of its time are added
   * @param watermark as an {@code Event} has it
   */
  public void add(Position position, long watermark) {
    if (layout != null && cells.size - firstCell != layout.size()) {
      throw new IllegalStateException(
          (cells.size - firstCell) + " values for the fields " + layout);
    }
    batch.append(layout, firstCell, row, time, position.withNanos(nanos), watermark);
    firstCell = cells.size;
    firstText = cells.textSize;
  }

  public int size() {
    return batch.size();
  }

  /** The records that were added. The next batch starts with room for a little more. */
  public ColumnBatch build() {
    ColumnBatch built = batch;
    cells = new BatchCells(firstCell + firstCell / 16, firstText + firstText / 16);
    batch = new ColumnBatch(built.size() + 1, cells);
    firstCell = 0;
    firstText = 0;
    return built;
  }
}
