package dev.mullion.row;

import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * The zeros that end the fractions of a key's numbers, as in {@code 7.0} and {@code 2.50}. They are
 * no part of the key, so they travel in its {@linkplain KeyFields#kindsOf kinds}, in bits that a
 * key of up to {@link #MAX_FIELDS} fields leaves free. Kinds that hold any are negative. Savepoints
 * hold these bits.
 */
final class Padding {
  static final int MAX_FIELDS = 7;

  /** Those below it hold the kinds themselves. */
  private static final int FIRST_BIT = 21;

  private static final int BITS = 6;
  private static final long MOST_ZEROS = 31;

  /** Set if every row had some zeros. The five bits below it are the most that any had. */
  private static final long ALWAYS = 32;

  private Padding() {}

  /** The number without its padding. */
  static BigDecimal stripped(BigDecimal number) {
    if (number.scale() <= 0) {
      return number;
    }
    BigDecimal bare = number.stripTrailingZeros();
    return bare.scale() < 0 ? bare.setScale(0, RoundingMode.UNNECESSARY) : bare;
  }

  /** The bits that say how one row's {@code number} is padded. */
  static long of(BigDecimal number, int field) {
    int zeros = number.scale() - stripped(number).scale();
    return zeros == 0 || zeros > MOST_ZEROS ? 0 : Long.MIN_VALUE | (ALWAYS | zeros) << shift(field);
  }

  /** The bits of two sets of rows together. */
  static long merge(long a, long b) {
    long merged = Long.MIN_VALUE;
    for (int field = 0; field < MAX_FIELDS; field++) {
      long first = bits(a, field);
      long second = bits(b, field);
      merged |=
          ((first & second & ALWAYS) | Math.max(first & MOST_ZEROS, second & MOST_ZEROS))
              << shift(field);
    }
    return merged;
  }

  static boolean isAlways(long kinds, int field) {
    return (bits(kinds, field) & ALWAYS) != 0;
  }

  static boolean isEver(long kinds, int field) {
    return bits(kinds, field) != 0;
  }

  /** The number in the longest spelling that its rows had. */
  static BigDecimal longest(BigDecimal number, long kinds, int field) {
    BigDecimal bare = stripped(number);
    return bare.setScale(
        bare.scale() + (int) (bits(kinds, field) & MOST_ZEROS), RoundingMode.UNNECESSARY);
  }

  private static long bits(long kinds, int field) {
    return kinds >= 0 || kinds == KeyFields.NO_KINDS
        ? 0
        : (kinds >>> shift(field)) & (ALWAYS | MOST_ZEROS);
  }

  private static int shift(int field) {
    return FIRST_BIT + BITS * field;
  }
}
