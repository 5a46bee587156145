package dev.mullion.format;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Decimals;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads binary floats as their shortest decimals. */
public final class Floats {
  /** Every decimal with this many digits comes back from the nearest double. */
  private static final int SAFE_DIGITS = 15;

  private static final int SAFE_SCALE = 290;

  private Floats() {}

  /**
   * The value for a row. NaN is null, which is what data frames mean by it.
   *
   * @throws BadValueException if it is infinite
   */
  public static @Nullable BigDecimal decimal(double value, String field) {
    // Before Java 19, Double.toString gives some doubles more digits than they need.
    return Double.isFinite(value)
        ? shortest(NumberOutput.toString(value, true))
        : notFinite(value, field);
  }

  /** The same for a float, so that 1.1 is not 1.100000023841858. */
  public static @Nullable BigDecimal decimal(float value, String field) {
    return Float.isFinite(value)
        ? shortest(NumberOutput.toString(value, true))
        : notFinite(value, field);
  }

  /** Whether the number is the shortest decimal of a double, and so survives being one. */
  public static boolean holdsExactly(BigDecimal number) {
    if (number.precision() <= SAFE_DIGITS && Math.abs(number.scale()) <= SAFE_SCALE) {
      return true;
    }
    double nearest = number.doubleValue();
    return Double.isFinite(nearest)
        && shortest(NumberOutput.toString(nearest, true)).compareTo(number) == 0;
  }

  private static BigDecimal shortest(String digits) {
    return Decimals.shortest(new BigDecimal(digits));
  }

  private static @Nullable BigDecimal notFinite(double value, String field) {
    if (Double.isNaN(value)) {
      return null;
    }
    throw new BadValueException(field, Double.toString(value), "is not a finite number");
  }
}
