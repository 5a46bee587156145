package dev.mullion.time;

import dev.mullion.row.Field;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.io.Serializable;
import java.util.Objects;

/** The field that holds each event's time, and how to read it. */
public record TimeField(Field field, TimeReader reader) implements Serializable {
  /** The row's time in epoch milliseconds. A failure names the field and the value. */
  public long read(Row row) throws BadTimeException {
    Object value = field.get(row);
    if (value == null) {
      throw new BadTimeException(field.name() + " has no value; every event needs a time");
    }
    try {
      return reader.read(value);
    } catch (BadTimeException e) {
      throw new BadTimeException(
          field.name() + " is " + Values.describe(value) + ", which " + e.getMessage());
    }
  }

  /** What {@link #read}, which took this row, dropped. */
  public int nanosPastMillis(Row row) throws BadTimeException {
    return reader.nanosPastMillis(Objects.requireNonNull(field.get(row)));
  }
}
