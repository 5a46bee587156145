package dev.mullion.step;

import dev.mullion.expr.Expression;
import dev.mullion.plan.WindowGeometry.SessionWindows;
import dev.mullion.plan.WindowOperation;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Row;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Reads the gap of a session whose every event gives its own. */
public record SessionGap(Expression seconds) implements Serializable {
  private static final BigDecimal LONGEST_SECONDS = BigDecimal.valueOf(315_360_000_000L);

  /** That of {@code window}, or null if its events give none. */
  public static @Nullable SessionGap of(WindowOperation window) {
    return window.geometry() instanceof SessionWindows sessions && sessions.gapSeconds() != null
        ? new SessionGap(sessions.gapSeconds())
        : null;
  }

  /** The row's gap, or throws {@link BadValueException}. */
  public long millisOf(Row row) {
    BigDecimal gap = seconds.number(row);
    if (gap == null || gap.signum() <= 0 || gap.compareTo(LONGEST_SECONDS) > 0) {
      throw new BadValueException(
          seconds.text(),
          gap,
          "is not a session's gap: that is above 0 seconds and at most 10,000 years");
    }
    return gap.movePointRight(3).setScale(0, RoundingMode.CEILING).longValueExact();
  }
}
