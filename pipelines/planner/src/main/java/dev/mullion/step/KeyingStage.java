package dev.mullion.step;

import dev.mullion.column.ColumnBatch;
import dev.mullion.expr.EventTime;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.util.List;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/** A stateful step's {@code where}, key and expressions: all that comes before the shuffle. */
public record KeyingStage<T>(
    SerializableFunction<Row, Boolean> where,
    KeyFields key,
    SerializableFunction<Row, T> valueOf,
    boolean keepsRow,
    @Nullable EventTime eventTime,
    @Nullable ColumnKeying<T> columns)
    implements Stage<Row, Keyed<T>> {
  public KeyingStage(
      SerializableFunction<Row, Boolean> where,
      KeyFields key,
      SerializableFunction<Row, T> valueOf,
      boolean keepsRow) {
    this(where, key, valueOf, keepsRow, null, null);
  }

  public KeyingStage<T> seeing(@Nullable EventTime time) {
    return new KeyingStage<>(where, key, valueOf, keepsRow, time, columns);
  }

  public KeyingStage<T> byValue() {
    return new KeyingStage<>(where, key.byValue(), valueOf, keepsRow, eventTime, columns);
  }

  /** This stage, with a way to do the same work on a column batch. */
  public KeyingStage<T> with(ColumnKeying<T> byColumn) {
    return new KeyingStage<>(where, key, valueOf, keepsRow, eventTime, byColumn);
  }

  @Override
  public Prepared<Keyed<T>> prepare(List<Event<Row>> batch) {
    return columns != null && eventTime == null && batch instanceof ColumnBatch cells
        ? columns.prepare(cells, this)
        : Stage.super.prepare(batch);
  }

  @Override
  public Outcome map(Event<Row> event, List<Event<Keyed<T>>> out) {
    Row row = event.value();
    Row seen = eventTime == null ? row : eventTime.addTo(row, event);
    if (!where.apply(seen)) {
      return Outcome.FILTERED;
    }
    out.add(
        event.withValue(new Keyed<>(key.keyOf(seen), valueOf.apply(seen), keepsRow ? row : null)));
    return Outcome.USED;
  }

  @Override
  public Row reject(Event<Row> event, List<Event<Keyed<T>>> out) {
    return event.value();
  }
}
