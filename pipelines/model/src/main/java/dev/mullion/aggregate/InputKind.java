package dev.mullion.aggregate;

import dev.mullion.expr.Expression;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Decimals;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import dev.mullion.transforms.accumulator.PercentileSketch;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How much of its argument an aggregate needs. All checking is done here, before the shuffle. */
enum InputKind {
  /** Only that it is not null. */
  PRESENCE,
  NUMBER,
  /** The value of an argument that was made {@linkplain Expression#ordered ordered}. */
  ORDERED,
  /** A number within the range of a {@link PercentileSketch}. */
  SKETCHED_NUMBER,
  /** The text by which values count as the same: that of keys, but 7.0 as a number is 7. */
  IDENTITY,
  VALUE,
  /** The value and its rank, unless either is null. */
  RANKED,
  /** The value, even if it is null, and how many events ago it is wanted. */
  LAGGED;

  /** The input of an aggregate that only counts. */
  static final Object PRESENT = true;

  /** Null if the aggregate is to skip the row. */
  @Nullable Object read(Expression argument, @Nullable Expression second, Row row) {
    Object value = argument.evaluate(row);
    Object other = second == null ? null : second.evaluate(row);
    if (this == RANKED || this == LAGGED) {
      boolean skips = other == null || (value == null && this == RANKED);
      return skips ? null : Arrays.asList(value, other);
    } else if (value == null) {
      return null;
    }
    return switch (this) {
      case PRESENCE -> PRESENT;
      case NUMBER -> Values.number(value, argument.text());
      case SKETCHED_NUMBER -> sketchable(Values.number(value, argument.text()), argument.text());
      case IDENTITY ->
          Values.keyText(value instanceof BigDecimal number ? Decimals.shortest(number) : value);
      default -> value;
    };
  }

  private static @Nullable BigDecimal sketchable(@Nullable BigDecimal number, String field) {
    if (number != null && !PercentileSketch.canHold(number)) {
      throw new BadValueException(
          field,
          number,
          "has an exponent outside approx_percentile's range of -100 to 100; use percentile");
    }
    return number;
  }

  boolean isNumeric() {
    return this == NUMBER || this == SKETCHED_NUMBER;
  }
}
