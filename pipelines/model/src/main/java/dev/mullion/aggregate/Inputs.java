package dev.mullion.aggregate;

import dev.mullion.transforms.accumulator.AggregateState;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/** What the aggregates of one {@link Compute} need from one row, already checked. */
public final class Inputs extends KeyedValues {
  private static final @Nullable Object[] IN_COLUMNS = {};

  private final @Nullable Object[] values;

  /** Holds the values in place of the array, for a record of a column batch. */
  private final @Nullable InputColumns columns;

  private final int record;

  Inputs(long keyKinds, int generation, @Nullable Object[] values) {
    super(keyKinds, generation);
    this.values = values;
    this.columns = null;
    this.record = 0;
  }

  Inputs(long keyKinds, InputColumns columns, int record) {
    super(keyKinds, columns.generation);
    this.values = IN_COLUMNS;
    this.columns = columns;
    this.record = record;
  }

  /** Adds one of the inputs to a state, unless it is null. */
  void addTo(AggregateState state, int input, Event<?> event) {
    if (columns != null) {
      columns.addTo(state, input, record, event);
    } else if (values[input] != null) {
      state.add(values[input], event);
    }
  }

  @Override
  @Nullable Object[] values() {
    if (columns == null) {
      return values;
    }
    @Nullable Object[] made = new Object[columns.size()];
    for (int input = 0; input < made.length; input++) {
      made[input] = columns.value(input, record);
    }
    return made;
  }

  @Override
  void encodeValues(OutputStream out) throws IOException {
    if (columns == null) {
      super.encodeValues(out);
      return;
    }
    encodeCount(columns.size(), out);
    for (int input = 0; input < columns.size(); input++) {
      columns.encode(input, record, out);
    }
  }

  public static Coder<Inputs> coder() {
    return new InputsCoder();
  }

  private static final class InputsCoder extends BaseCoder<Inputs> {
    private static final long serialVersionUID = 1;

    @Override
    Inputs create(long keyKinds, int generation, @Nullable Object[] values, InputStream in) {
      return new Inputs(keyKinds, generation, values);
    }
  }
}
