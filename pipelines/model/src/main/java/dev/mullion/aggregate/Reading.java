package dev.mullion.aggregate;

import dev.mullion.expr.Expression;
import dev.mullion.row.Decimals;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** How much of its argument an aggregate needs. All checking is done here, before the shuffle. */
enum Reading {
  /** Only that it is not null. */
  PRESENCE,
  NUMBER,
  /** The value of an argument that was made {@linkplain Expression#ordered ordered}. */
  ORDERED,
  /** A number within the range of a {@link PercentileSketch}. */
  SKETCHED_NUMBER,
  /** The text by which values count as the same: that of keys, but 7.0 as a number is 7. */
  IDENTITY,
  VALUE;

  /** The input of an aggregate that only counts. */
  static final Object PRESENT = true;

  /** Null if the aggregate is to skip the row. */
  @Nullable Object read(Expression argument, Row row) {
    Object value = argument.evaluate(row);
    if (value == null) {
      return null;
    }
    return switch (this) {
      case PRESENCE -> PRESENT;
      case NUMBER -> Values.number(value, argument.text());
      case SKETCHED_NUMBER ->
          PercentileSketch.checked(Values.number(value, argument.text()), argument.text());
      case IDENTITY ->
          Values.keyText(value instanceof BigDecimal number ? Decimals.shortest(number) : value);
      case ORDERED, VALUE -> value;
    };
  }

  boolean isNumeric() {
    return this == NUMBER || this == SKETCHED_NUMBER;
  }
}
