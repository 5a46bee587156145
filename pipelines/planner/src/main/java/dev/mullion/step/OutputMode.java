package dev.mullion.step;

import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import java.io.Serializable;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/**
 * Final rows or panes: the two ways in which rows come, so that a step is written once for both.
 */
public interface OutputMode<V> extends Serializable {
  static OutputMode<Row> finals() {
    return new FinalRows();
  }

  static OutputMode<Result> panes() {
    return new EveryPane();
  }

  /** Sets this mode's transforms apart from the other's. */
  String name();

  Coder<V> coder();

  /** The row to work on, or null for a pane that an earlier step dropped. */
  @Nullable Row rowOf(V value);

  V withRow(V value, Row row);

  V of(Result result);

  Result resultOf(V value);

  /** Whether {@code value} withdraws a row. It is never filtered: that row may have got through. */
  default boolean isRetraction(V value) {
    return resultOf(value).change() == Result.Change.RETRACT;
  }

  /** What goes on in place of a value that was filtered or rejected, if anything does. */
  @Nullable V dropped(V value);

  /** Each row once, with its final value. */
  record FinalRows() implements OutputMode<Row> {
    @Override
    public String name() {
      return "rows";
    }

    @Override
    public Coder<Row> coder() {
      return RowCoder.of();
    }

    @Override
    public Row rowOf(Row value) {
      return value;
    }

    @Override
    public Row withRow(Row value, Row row) {
      return row;
    }

    @Override
    public Row of(Result result) {
      return result.row();
    }

    @Override
    public Result resultOf(Row value) {
      return Result.of(value);
    }

    @Override
    public @Nullable Row dropped(Row value) {
      return null;
    }
  }

  /** Every pane, with its revision. */
  record EveryPane() implements OutputMode<Result> {
    @Override
    public String name() {
      return "panes";
    }

    @Override
    public Coder<Result> coder() {
      return ResultCoder.of();
    }

    @Override
    public @Nullable Row rowOf(Result value) {
      return value.change() == Result.Change.DROP ? null : value.row();
    }

    @Override
    public Result withRow(Result value, Row row) {
      return new Result(row, value.revision(), value.change());
    }

    @Override
    public Result of(Result result) {
      return result;
    }

    @Override
    public Result resultOf(Result value) {
      return value;
    }

    @Override
    public Result dropped(Result value) {
      return isRetraction(value)
          ? value
          : new Result(value.row(), value.revision(), Result.Change.DROP);
    }
  }
}
