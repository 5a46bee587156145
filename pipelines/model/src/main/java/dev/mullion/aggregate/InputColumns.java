package dev.mullion.aggregate;

import dev.mullion.column.DecimalColumn;
import dev.mullion.row.ValueCoder;
import dev.mullion.transforms.accumulator.AggregateState;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** What the aggregates of one {@link Compute} need from each record of a batch, already checked. */
public final class InputColumns {
  /**
   * One input of every record: its decimal if there are decimals, and otherwise its object.
   *
   * @param given whether each record has the input; one that is null or filtered out does not
   */
  @SuppressWarnings("ArrayRecordComponent") // Columns are never compared.
  record Column(boolean[] given, @Nullable DecimalColumn decimals, @Nullable Object[] objects) {}

  private final Column[] columns;

  final int generation;

  InputColumns(Column[] columns, int generation) {
    this.generation = generation;
    this.columns = columns;
  }

  /** One record's inputs, given its {@link Compute#keyKindsOf}. */
  public Inputs of(int record, long keyKinds) {
    return new Inputs(keyKinds, this, record);
  }

  int size() {
    return columns.length;
  }

  void addTo(AggregateState state, int input, int record, Event<?> event) {
    Column column = columns[input];
    if (column.given[record] && column.decimals != null) {
      state.addDecimal(column.decimals.unscaled(record), column.decimals.scale(record), event);
    } else {
      Object value = value(input, record);
      if (value != null) {
        state.add(value, event);
      }
    }
  }

  void encode(int input, int record, OutputStream out) throws IOException {
    Column column = columns[input];
    if (column.given[record] && column.decimals != null) {
      ValueCoder.writeDecimalValue(
          column.decimals.unscaled(record), column.decimals.scale(record), out);
    } else {
      ValueCoder.of().encode(value(input, record), out);
    }
  }

  @Nullable Object value(int input, int record) {
    Column column = columns[input];
    if (!column.given[record]) {
      return null;
    } else if (column.decimals != null) {
      return BigDecimal.valueOf(column.decimals.unscaled(record), column.decimals.scale(record));
    }
    return column.objects.length == 0 ? InputKind.PRESENT : column.objects[record];
  }
}
