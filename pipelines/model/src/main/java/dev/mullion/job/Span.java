package dev.mullion.job;

import static java.util.Objects.requireNonNull;

import dev.mullion.transforms.engine.Times;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A length of time as a job file writes it, such as {@code 1h30m}, {@code 2w} or {@code -1d}.
 *
 * @param months calendar months, which have no fixed length; if not 0, {@code millis} is
 * @param millis the length, with a day as 24 hours
 */
public record Span(int months, long millis) implements Serializable {
  public static final Span ZERO = new Span(0, 0);

  private static final long DAY = 86_400_000;
  private static final long LONGEST_DAYS = 3_650_000;
  private static final Pattern PART = Pattern.compile("\\s*(\\d{1,18})\\s*(ms|mo|s|m|h|d|w)");
  private static final Map<String, Long> UNIT_MILLIS =
      Map.of("w", 7 * DAY, "d", DAY, "h", 3_600_000L, "m", 60_000L, "s", 1_000L, "ms", 1L);

  /**
   * Reads {@code text}.
   *
   * @throws IllegalArgumentException with the rule that it breaks and the fix
   */
  public static Span parse(String text) {
    String rest = text.strip();
    if (rest.matches("[-+]?\\d+")) {
      throw new IllegalArgumentException(
          "needs a unit, as in " + rest + "s; the units are ms, s, m, h, d, w and mo");
    }
    int sign = rest.startsWith("-") ? -1 : 1;
    rest = rest.replaceFirst("^[-+]", "");

    // Doubles cannot overflow, and are exact for every length that passes the limit.
    double months = 0;
    double millis = 0;
    Matcher part = PART.matcher(rest);
    int end = 0;
    do {
      if (!part.region(end, rest.length()).lookingAt()) {
        throw new IllegalArgumentException(
            "is not a duration; write whole numbers with units, as in 250ms, 30s, 5m, 1h30m, 1d, 1w or 1mo");
      }
      double amount = Double.parseDouble(part.group(1));
      String unit = part.group(2);
      if (unit.equals("mo")) {
        months += amount;
      } else {
        millis += amount * requireNonNull(UNIT_MILLIS.get(unit)).doubleValue();
      }
      end = part.end();
    } while (end < rest.length());

    if (months * 30 + millis / DAY > LONGEST_DAYS) {
      throw new IllegalArgumentException("is too long; the limit is 10,000 years");
    }
    if (months > 0 && millis > 0) {
      throw new IllegalArgumentException(
          "joins months, which have no fixed length, to other units; write it in days");
    }
    return new Span(sign * (int) months, sign * (long) millis);
  }

  /** Writes {@code length} as a job file would: {@code 1h30m}. */
  public static String format(Duration length) {
    return Times.format(length.toMillis());
  }

  @Override
  public String toString() {
    return months != 0 ? months + "mo" : format(Duration.ofMillis(millis));
  }
}
