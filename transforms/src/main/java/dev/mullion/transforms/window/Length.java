package dev.mullion.transforms.window;

import dev.mullion.transforms.engine.Times;
import java.io.Serializable;
import org.apache.beam.sdk.annotations.Internal;
import org.joda.time.Duration;
import org.joda.time.Months;

/** A window's size or step: calendar months, or else milliseconds. */
@Internal
public record Length(int months, long millis) implements Serializable {
  static final long DAY = 86_400_000;

  private static final long MEAN_MONTH = 2_629_746_000L;
  private static final int MAX_MONTHS = 120_000;

  public static Length of(String setting, Duration length) {
    return new Length(0, Times.positive(setting, length));
  }

  public static Length of(String setting, Months length) {
    if (length.getMonths() < 1 || length.getMonths() > MAX_MONTHS) {
      throw new IllegalArgumentException(
          "%s (%dmo) must be from one month to 10,000 years"
              .formatted(setting, length.getMonths()));
    }
    return new Length(length.getMonths(), 0);
  }

  boolean isMonths() {
    return months > 0;
  }

  /** Whether it is measured on the calendar, where a day may have 23 or 25 hours. */
  boolean isWholeDays() {
    return millis % DAY == 0;
  }

  public long approximateMillis() {
    return isMonths() ? months * MEAN_MONTH : millis;
  }

  /** Whether the edges of windows of this length include all those of {@code whole}. */
  boolean divides(Length whole) {
    if (isMonths()) {
      return whole.isMonths() && whole.months % months == 0;
    }
    return (whole.isMonths() ? DAY : whole.millis) % millis == 0;
  }

  @Override
  public String toString() {
    return isMonths() ? months + "mo" : Times.format(millis);
  }
}
