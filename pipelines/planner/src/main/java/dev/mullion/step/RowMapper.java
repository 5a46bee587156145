package dev.mullion.step;

import dev.mullion.row.Row;
import java.io.Serializable;
import java.util.List;

/** What a stateless step makes of one row. */
@FunctionalInterface
interface RowMapper extends Serializable {
  /**
   * Returns the rows that {@code row} becomes.
   *
   * @throws dev.mullion.row.BadValueException to reject the row
   */
  List<Row> map(Row row);

  /** The same, where the step's settings read {@code seen}: see {@link EventTime}. */
  default List<Row> map(Row row, Row seen) {
    return map(row);
  }

  /** Whether a row may become several, which then need positions of their own. */
  default boolean multiplies() {
    return false;
  }
}
