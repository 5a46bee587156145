package dev.mullion.benchmarks.harness;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A bound on one contender's figure, or on its ratio to another's.
 *
 * @param baseline the contender to divide by, if any
 */
public record Goal(
    String subject, @Nullable String baseline, Kind kind, double bound, Quantity quantity) {
  /** What is compared. */
  public enum Quantity {
    /** The workload's own figure. */
    FIGURE,
    /** The process's peak resident memory. */
    MEMORY
  }

  /** Which side of the bound is good. */
  public enum Kind {
    AT_LEAST,
    AT_MOST,
    /** The ratio is shown for reference. */
    NONE
  }

  public static Goal atLeast(double bound, String subject, String baseline) {
    return new Goal(subject, baseline, Kind.AT_LEAST, bound, Quantity.FIGURE);
  }

  public static Goal atMost(double bound, String subject, @Nullable String baseline) {
    return new Goal(subject, baseline, Kind.AT_MOST, bound, Quantity.FIGURE);
  }

  public static Goal memoryAtMost(double bound, String subject, String baseline) {
    return new Goal(subject, baseline, Kind.AT_MOST, bound, Quantity.MEMORY);
  }

  public static Goal reference(String subject, String baseline) {
    return new Goal(subject, baseline, Kind.NONE, 0, Quantity.FIGURE);
  }

  public boolean isMetBy(double value) {
    return switch (kind) {
      case AT_LEAST -> value >= bound;
      case AT_MOST -> value <= bound;
      case NONE -> true;
    };
  }

  public String describeRatio() {
    String ratio = subject + (baseline == null ? "" : " / " + baseline);
    return quantity == Quantity.MEMORY ? ratio + ", peak memory" : ratio;
  }

  public String describeBound() {
    String number = BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
    return switch (kind) {
      case AT_LEAST -> "at least " + number;
      case AT_MOST -> "at most " + number;
      case NONE -> "none";
    };
  }
}
