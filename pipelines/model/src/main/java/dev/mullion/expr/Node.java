package dev.mullion.expr;

import dev.mullion.row.Row;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The work of one operator or function. It keeps no state, so threads may share it. */
@FunctionalInterface
interface Node extends Serializable {
  @Nullable Object evaluate(Row row);
}
