package dev.mullion.time;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/** {@code format: excel}: local times as days since the end of 1899. */
record SpreadsheetDays(ZoneId zone) implements TimeReader.Notation {
  static final String FORMAT = "excel";

  private static final LocalDateTime DAY_ZERO = LocalDate.of(1899, 12, 30).atStartOfDay();
  private static final BigDecimal SECONDS_PER_DAY = BigDecimal.valueOf(86_400);

  /** Excel counts a 29 February 1900, which never was. */
  private static final int FALSE_LEAP_DAY = 60;

  private static final int YEAR_10000 = 2_958_466;

  @Override
  public long read(String text) throws BadTimeException {
    if (!EpochUnit.isNumber(text)) {
      throw new BadTimeException("is not a number, which format excel needs");
    }
    BigDecimal days = EpochUnit.decimal(text);
    double about = days.doubleValue();
    if (about < 1 || about >= YEAR_10000 || days.intValue() == FALSE_LEAP_DAY) {
      throw new BadTimeException("is not the number of a day from 1900 to 9999 in a spreadsheet");
    }
    return DAY_ZERO
        .plusDays(about < FALSE_LEAP_DAY ? 1 : 0)
        .plus(millisOf(days), ChronoUnit.MILLIS)
        .atZone(zone)
        .toInstant()
        .toEpochMilli();
  }

  @Override
  public int nanosPastMillis(String text) {
    return 0;
  }

  /**
   * A whole second, if the written digits could be those of one. Otherwise 02:00, saved as .08333,
   * would fall in the hour before.
   */
  private static long millisOf(BigDecimal days) {
    BigDecimal seconds = days.multiply(SECONDS_PER_DAY);
    BigDecimal whole = seconds.setScale(0, RoundingMode.HALF_UP);
    boolean fitsWhole =
        whole.divide(SECONDS_PER_DAY, days.scale(), RoundingMode.HALF_UP).compareTo(days) == 0;
    return (fitsWhole ? whole : seconds)
        .movePointRight(3)
        .setScale(0, RoundingMode.HALF_UP)
        .longValue();
  }
}
