package dev.mullion.transforms.accumulator;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/** Numbers that can be picked by rank, and the percentiles that follow from that. */
@Internal
public interface Ranked {
  BigDecimal HALF = new BigDecimal("0.5");

  long size();

  /** The number with {@code index} others before it in ascending order. */
  BigDecimal at(long index);

  /** The least number with at least {@code fraction} of all at or below it. */
  default @Nullable BigDecimal nearestRank(BigDecimal fraction) {
    if (size() == 0) {
      return null;
    }
    BigDecimal rank = fraction.multiply(BigDecimal.valueOf(size()));
    long index = Math.max(0, rank.setScale(0, RoundingMode.CEILING).longValue() - 1);
    return DecimalMath.shortest(at(index));
  }

  /** The point {@code fraction} of the way from the first rank to the last, on straight lines. */
  default @Nullable BigDecimal interpolated(BigDecimal fraction) {
    if (size() == 0) {
      return null;
    }
    BigDecimal place = fraction.multiply(BigDecimal.valueOf(size() - 1));
    long index = place.longValue();
    BigDecimal beyond = place.subtract(BigDecimal.valueOf(index));
    BigDecimal below = at(index);
    return DecimalMath.shortest(
        beyond.signum() == 0 ? below : below.add(at(index + 1).subtract(below).multiply(beyond)));
  }

  default @Nullable BigDecimal median() {
    return interpolated(HALF);
  }
}
