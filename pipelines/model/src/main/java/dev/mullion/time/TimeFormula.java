package dev.mullion.time;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Row;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes an event's time, or its spelling, of several fields. Threads may share one. */
public interface TimeFormula extends Serializable {
  List<String> fields();

  /** Null if the row lacks a part. It may throw {@link BadValueException}. */
  @Nullable Object evaluate(Row row);
}
