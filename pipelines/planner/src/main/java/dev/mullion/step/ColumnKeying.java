package dev.mullion.step;

import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.InputColumns;
import dev.mullion.aggregate.InputReader;
import dev.mullion.aggregate.Inputs;
import dev.mullion.column.ColumnBatch;
import dev.mullion.column.ColumnCondition;
import dev.mullion.column.Dictionary;
import dev.mullion.expr.Expression;
import dev.mullion.plan.NamedValue;
import dev.mullion.plan.StepKey;
import dev.mullion.row.Key;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Does by column what a {@link KeyingStage} does by row, for the steps that read a source. It
 * leaves to that stage each record that a column is unsure of, and so every rejection.
 */
public final class ColumnKeying<T> implements Serializable {
  private static final long serialVersionUID = 1;

  /** Reads what the operation needs of the records that {@code kept} marks as true. */
  private interface ValueReader<T> extends Serializable {
    IntFunction<T> read(ColumnBatch batch, byte[] kept, @Nullable Object[] keys);

    default long keyKindsOf(Row row) {
      return 0;
    }
  }

  private record KeyAndKinds(Key key, long kinds) {}

  private final @Nullable Expression where;
  private final List<String> keyReads;
  private final ValueReader<T> values;

  // They remember values, and so are made by the one thread that uses this copy.
  private transient @Nullable ColumnCondition condition;
  private transient @Nullable Dictionary keys;

  private ColumnKeying(@Nullable Expression where, StepKey key, ValueReader<T> values) {
    this.where = where;
    this.keyReads = key.parts().stream().flatMap(ColumnKeying::fieldsOf).distinct().toList();
    this.values = values;
  }

  /** For an operation that needs only the rows themselves. */
  public static ColumnKeying<Boolean> ofRows(@Nullable Expression where, StepKey key) {
    return new ColumnKeying<>(where, key, (batch, kept, keys) -> record -> true);
  }

  public static ColumnKeying<Inputs> ofInputs(
      @Nullable Expression where, StepKey key, Compute compute) {
    return new ColumnKeying<>(where, key, new InputsReader(compute));
  }

  private static Stream<String> fieldsOf(NamedValue part) {
    Expression expression = part.expression();
    return expression == null ? Stream.of(part.name()) : expression.fields().stream();
  }

  Stage.Prepared<Keyed<T>> prepare(ColumnBatch batch, KeyingStage<T> stage) {
    if (condition == null || keys == null) {
      condition = ColumnCondition.of(where);
      keys =
          new Dictionary(
              keyReads, row -> new KeyAndKinds(stage.key().keyOf(row), values.keyKindsOf(row)));
    }
    byte[] kept = condition.evaluate(batch);
    @Nullable Object[] found = keys.lookUp(batch, kept);
    IntFunction<T> valueAt = values.read(batch, kept, found);
    return (record, out) -> {
      if (kept[record] != ColumnCondition.TRUE) {
        return kept[record] == ColumnCondition.UNSURE ? null : Stage.Outcome.FILTERED;
      }
      Key key = keyAt(found, record).key;
      T value = valueAt.apply(record);
      Event<Keyed<T>> event =
          batch.event(
              record,
              stage.keepsRow()
                  ? new Keyed<>(key, value, batch, record)
                  : new Keyed<>(key, value, null));
      out.add(event);
      return Stage.Outcome.USED;
    };
  }

  private static KeyAndKinds keyAt(@Nullable Object[] keys, int record) {
    return (KeyAndKinds) Objects.requireNonNull(keys[record]);
  }

  private static final class InputsReader implements ValueReader<Inputs> {
    private static final long serialVersionUID = 1;

    private final Compute compute;
    private transient @Nullable InputReader reader;

    InputsReader(Compute compute) {
      this.compute = compute;
    }

    @Override
    public IntFunction<Inputs> read(ColumnBatch batch, byte[] kept, @Nullable Object[] keys) {
      if (reader == null) {
        reader = compute.inputReader();
      }
      InputColumns columns = reader.read(batch, kept);
      return record -> columns.of(record, keyAt(keys, record).kinds);
    }

    @Override
    public long keyKindsOf(Row row) {
      return compute.keyKindsOf(row);
    }
  }
}
