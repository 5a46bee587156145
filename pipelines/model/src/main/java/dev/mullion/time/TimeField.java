package dev.mullion.time;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The field that holds each event's time, and how to read it.
 *
 * @param formula gives the time of a row that has no such field, whose name is then the formula's
 *     text
 */
public record TimeField(Field field, TimeReader reader, @Nullable TimeFormula formula)
    implements Serializable {
  public TimeField(Field field, TimeReader reader) {
    this(field, reader, null);
  }

  /** Whether the time may come from more than the one {@link #field}. */
  public boolean isComputed() {
    return formula != null;
  }

  /** The fields that a row must keep for its time to be read. */
  public List<String> kept() {
    return formula == null
        ? List.of(field.name())
        : Stream.concat(Stream.of(field.name()), formula.fields().stream()).toList();
  }

  /** The fields that an input needs, given those that it {@code has}. */
  public List<String> required(Predicate<String> has) {
    String name = field.name();
    if (formula == null || has.test(name)) {
      return List.of(name);
    }
    // Then event-tme is more likely a misspelt name than a subtraction.
    boolean mayBeName =
        name.chars().noneMatch(c -> "(['\"|*".indexOf(c) >= 0)
            && formula.fields().stream().noneMatch(has);
    return mayBeName ? List.of(name) : formula.fields();
  }

  /** This field in one file, for one thread. */
  public TimeField settledBy(DayOrder.Settler file) {
    return new TimeField(field, reader.settledBy(file), formula);
  }

  /** The row's time in epoch milliseconds. A failure names the field and the value. */
  public long read(Row row) throws BadTimeException {
    Object value = valueIn(row);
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
    return reader.nanosPastMillis(Objects.requireNonNull(valueIn(row)));
  }

  private @Nullable Object valueIn(Row row) throws BadTimeException {
    Object value = field.get(row);
    if (value != null || formula == null || row.layout().indexOf(field.name()) != Layout.ABSENT) {
      return value;
    }
    try {
      return formula.evaluate(row);
    } catch (BadValueException e) {
      throw new BadTimeException(String.valueOf(e.getMessage()));
    }
  }
}
