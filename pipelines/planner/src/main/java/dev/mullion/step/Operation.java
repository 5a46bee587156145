package dev.mullion.step;

import dev.mullion.flow.Coverage;
import dev.mullion.flow.Explanation;
import dev.mullion.flow.Flow;
import dev.mullion.flow.Shape;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Row;
import java.util.List;

/**
 * What a step does. An implementation has a constructor or factory that takes a {@link
 * StepSettings} and refuses whatever cannot work, and one line in {@link StepKind}.
 */
interface Operation {
  /** The rows that come out. */
  Shape shape();

  /** Reads the headers of files that the step needs besides its input. */
  default void check() {}

  /** Asks its inputs for fields that had to wait for their headers; returns whether any did. */
  default boolean settleFields() {
    return false;
  }

  /** What a stateful step's state means, besides its key and its clock. */
  default Meaning meaning() {
    return new Meaning();
  }

  /**
   * Which rows are partial if the step may have missed rows before {@code from}.
   *
   * @param carried that of its input, for a step whose rows keep that input's times and positions
   */
  default Coverage coverage(long from, Coverage carried) {
    return Coverage.lackingBefore(from);
  }

  /** Adds the step's transforms to the pipeline. */
  Flow build(Wiring wiring);

  /**
   * For {@code advise}: what a stateless step makes of a row, or the row itself if a stateful one
   * takes it. Throws {@link BadValueException} if the step would reject it.
   */
  default List<Row> preview(Row row) {
    return List.of(row);
  }

  /** The same, for a stateless step whose settings read {@code seen}: see {@link EventTime}. */
  default List<Row> preview(Row row, Row seen) {
    return preview(row);
  }

  /** For {@code advise}: the lowest watermark at which an event at {@code time} is late. */
  default long lateFrom(long time) {
    return time + 1;
  }

  /** Says in plain words what the step does. */
  void explain(Explanation out);
}
