package dev.mullion.expr;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Decimals;
import dev.mullion.row.Row;
import java.io.Serializable;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Functions whose results have no exact decimal. They work in binary floating point, through {@link
 * StrictMath} so that every machine gives the same digits. Where one is undefined it gives null, as
 * dividing by zero does.
 */
final class MathFunctions {
  private static final double EARTH_RADIUS_KM = 6_371.0088;
  private static final int EXACT_POWER_DIGITS = 38;

  /** A function of as many numbers as the call has arguments. NaN means that it is undefined. */
  interface Formula extends Serializable {
    double apply(double[] x);
  }

  private MathFunctions() {}

  static Node of(Arguments arguments, Formula formula) {
    arguments.all().forEach(Expression::requireNumber);
    return row -> {
      BigDecimal[] numbers = numbers(arguments, row);
      return numbers == null ? null : apply(formula, numbers, arguments);
    };
  }

  /** A short whole power is exact, as multiplying would be: {@code power(1.1, 2)} is 1.21. */
  static Node power(Arguments arguments) {
    arguments.all().forEach(Expression::requireNumber);
    Formula inexact = x -> x[0] == 0 && x[1] < 0 ? Double.NaN : StrictMath.pow(x[0], x[1]);
    return row -> {
      BigDecimal[] numbers = numbers(arguments, row);
      if (numbers == null) {
        return null;
      }
      BigDecimal base = Decimals.shortest(numbers[0]);
      BigDecimal exponent = Decimals.shortest(numbers[1]);
      boolean exact =
          exponent.scale() == 0
              && exponent.signum() >= 0
              && exponent.doubleValue() * base.precision() <= EXACT_POWER_DIGITS;
      return exact
          ? Decimals.checked(base.pow(exponent.intValue()), arguments.get(0).text())
          : apply(inexact, numbers, arguments);
    };
  }

  static Node distance(Arguments arguments) {
    return of(
        arguments,
        x -> {
          double from = latitude(x[0], arguments.get(0));
          double to = latitude(x[2], arguments.get(2));
          double north = StrictMath.sin((to - from) / 2);
          double east = StrictMath.sin(StrictMath.toRadians(x[3] - x[1]) / 2);
          double haversine =
              north * north + StrictMath.cos(from) * StrictMath.cos(to) * east * east;
          return 2 * EARTH_RADIUS_KM * StrictMath.asin(StrictMath.sqrt(Math.min(1, haversine)));
        });
  }

  private static double latitude(double degrees, Expression source) {
    if (Math.abs(degrees) > 90) {
      throw new BadValueException(
          source.text(),
          decimal(degrees),
          "is not a latitude, from -90 to 90; the order is lat1, lon1, lat2, lon2");
    }
    return StrictMath.toRadians(degrees);
  }

  /** Null if any is missing. All are read, so that a bad value is reported wherever it stands. */
  private static BigDecimal @Nullable [] numbers(Arguments arguments, Row row) {
    BigDecimal[] numbers = new BigDecimal[arguments.size()];
    boolean complete = true;
    for (int i = 0; i < numbers.length; i++) {
      BigDecimal number = arguments.get(i).number(row);
      if (number == null) {
        complete = false;
      } else {
        numbers[i] = number;
      }
    }
    return complete ? numbers : null;
  }

  private static @Nullable BigDecimal apply(
      Formula formula, BigDecimal[] numbers, Arguments arguments) {
    double[] x = new double[numbers.length];
    for (int i = 0; i < x.length; i++) {
      x[i] = binary(numbers[i], arguments.get(i).text());
    }
    double result = formula.apply(x);
    if (Double.isInfinite(result)) {
      int last = numbers.length - 1;
      throw new BadValueException(
          arguments.get(last).text(), numbers[last], "makes a result too large for a DOUBLE");
    }
    return Double.isNaN(result) ? null : decimal(result);
  }

  static double binary(BigDecimal number, String field) {
    double binary = number.doubleValue();
    if (Double.isInfinite(binary)) {
      throw new BadValueException(field, number, "is too large for a DOUBLE");
    }
    return binary;
  }

  /** The shortest decimal that reads back as {@code binary}, which Java 17's own is not always. */
  static BigDecimal decimal(double binary) {
    return Decimals.shortest(new BigDecimal(NumberOutput.toString(binary, true)));
  }
}
