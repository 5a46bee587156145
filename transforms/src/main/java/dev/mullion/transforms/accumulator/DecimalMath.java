package dev.mullion.transforms.accumulator;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.LongStream;
import org.apache.beam.sdk.annotations.Internal;

/** The rules of exact arithmetic that aggregates and a job file's expressions share. */
@Internal
public final class DecimalMath {
  public static final int MAX_DIGITS = 1_000;
  public static final int MAX_EXPONENT = 1_000;

  /** Any run of this many digits fits a long. */
  public static final int LONG_DIGITS = 18;

  private static final int QUOTIENT_DIGITS = 16;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

  private DecimalMath() {}

  /** For an exponent from 0 to {@link #LONG_DIGITS}. */
  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  /** Whether the number has no exponent, and at most {@link #LONG_DIGITS} digits and places. */
  public static boolean fitsLong(BigDecimal number) {
    return number.scale() >= 0
        && number.scale() <= LONG_DIGITS
        && number.precision() <= LONG_DIGITS;
  }

  /** The quotient to 16 digits, or to as many as the dividend has and two more. */
  public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
    int digits = Math.min(MAX_DIGITS, Math.max(QUOTIENT_DIGITS, dividend.precision() + 2));
    return shortest(dividend.divide(divisor, new MathContext(digits, RoundingMode.HALF_EVEN)));
  }

  /** Whether the digits are few enough, and so is the exponent in scientific notation. */
  public static boolean isWithinLimits(BigDecimal number) {
    int digits = number.precision();
    return digits <= MAX_DIGITS && Math.abs((long) digits - number.scale() - 1) <= MAX_EXPONENT;
  }

  /** The number without trailing zeros in its fraction, so that equal numbers print alike. */
  public static BigDecimal shortest(BigDecimal number) {
    if (number.scale() == 0 && number.precision() <= MAX_DIGITS) {
      return number;
    }
    BigDecimal stripped = number.stripTrailingZeros();
    boolean hasExponent =
        stripped.scale() < 0 && stripped.precision() - stripped.scale() <= MAX_DIGITS;
    return hasExponent ? stripped.setScale(0) : stripped;
  }
}
