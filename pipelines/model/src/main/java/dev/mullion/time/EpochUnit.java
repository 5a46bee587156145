package dev.mullion.time;

import dev.mullion.transforms.event.Event;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Times written as a count of units since 1970. */
enum EpochUnit implements TimeReader.Notation {
  SECONDS("epoch_s", 3),
  MILLISECONDS("epoch_ms", 0),
  MICROSECONDS("epoch_us", -3),
  NANOSECONDS("epoch_ns", -6);

  static final String FORMATS = "epoch_s, epoch_ms, epoch_us or epoch_ns";

  // This span is narrower than a factor of 1,000, so at most one unit puts a number inside it.
  private static final long FIRST_PLAUSIBLE = Instant.parse("1990-01-01T00:00:00Z").toEpochMilli();
  private static final long LAST_PLAUSIBLE = Instant.parse("2100-12-31T23:59:59Z").toEpochMilli();

  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d+([.,]\\d+)?([eE][+-]?\\d{1,3})?");
  private static final Pattern COMPACT_DATE =
      Pattern.compile("(19|20)\\d\\d[01]\\d[0-3]\\d(\\d{4}|\\d{6})?");
  private static final Pattern SPREADSHEET_DAY = Pattern.compile("[3-6]\\d{4}([.,]\\d+)?");

  /** How a spreadsheet saves a long number: its first six digits, which can be hours off. */
  private static final Pattern SPREADSHEET_ROUNDED =
      Pattern.compile("\\d([.,]\\d{1,5})?E\\+\\d\\d");

  private static final long NOT_PLAIN = -1;

  private final String format;
  private final int powerToMillis;

  EpochUnit(String format, int powerToMillis) {
    this.format = format;
    this.powerToMillis = powerToMillis;
  }

  static @Nullable EpochUnit named(String format) {
    for (EpochUnit unit : values()) {
      if (unit.format.equals(format)) {
        return unit;
      }
    }
    return null;
  }

  static boolean isNumber(String text) {
    return plainCount(text) != NOT_PLAIN || NUMBER.matcher(text).matches();
  }

  /** Reads a {@linkplain #isNumber number} in the one unit that makes it a plausible time. */
  static long readInAnyUnit(String number) throws BadTimeException {
    if (number.indexOf('E') >= 0 && SPREADSHEET_ROUNDED.matcher(number).matches()) {
      throw new BadTimeException(
          "looks rounded by a spreadsheet; save the column with all its digits or, if it is exact,"
              + " set the time's format to "
              + FORMATS);
    }
    long millis = bySize(number).toMillis(number);
    if (millis >= FIRST_PLAUSIBLE && millis <= LAST_PLAUSIBLE) {
      return millis;
    }
    throw new BadTimeException(
        "is ambiguous: in no unit is it a time between 1990 and 2100; set the time's format to "
            + FORMATS
            + otherReading(number));
  }

  @Override
  public long read(String text) throws BadTimeException {
    if (!isNumber(text)) {
      throw new BadTimeException("is not a number, which format " + format + " needs");
    }
    long millis = toMillis(text);
    return millis >= Event.MIN_TIME && millis <= Event.MAX_TIME
        ? millis
        : TimeReader.checkRange(BigDecimal.valueOf(millis));
  }

  @Override
  public int nanosPastMillis(String number) {
    long count = plainCount(number);
    if (count == NOT_PLAIN) {
      BigDecimal millis = decimal(number).scaleByPowerOfTen(powerToMillis);
      return millis.subtract(millis.setScale(0, RoundingMode.FLOOR)).movePointRight(6).intValue();
    }
    return switch (this) {
      case SECONDS, MILLISECONDS -> 0;
      case MICROSECONDS -> (int) (count % 1_000) * 1_000;
      case NANOSECONDS -> (int) (count % 1_000_000);
    };
  }

  private static String otherReading(String number) {
    if (COMPACT_DATE.matcher(number).matches()) {
      return ", or a pattern such as " + "yyyyMMddHHmmss".substring(0, number.length());
    }
    return SPREADSHEET_DAY.matcher(number).matches()
        ? "; if it is a spreadsheet's day number, show the column as dates and save the file again"
        : "";
  }

  static EpochUnit bySize(String number) {
    long count = plainCount(number);
    double size = count != NOT_PLAIN ? (double) count : decimal(number).doubleValue();
    return size < 1e11
        ? SECONDS
        : size < 1e14 ? MILLISECONDS : size < 1e17 ? MICROSECONDS : NANOSECONDS;
  }

  /** Rounds down, and saturates at the ends of {@code long}. */
  private long toMillis(String number) {
    long count = plainCount(number);
    if (count == NOT_PLAIN || (this == SECONDS && count > Long.MAX_VALUE / 1_000)) {
      return decimal(number)
          .scaleByPowerOfTen(powerToMillis)
          .setScale(0, RoundingMode.FLOOR)
          .max(BigDecimal.valueOf(Long.MIN_VALUE))
          .min(BigDecimal.valueOf(Long.MAX_VALUE))
          .longValue();
    }
    return switch (this) {
      case SECONDS -> count * 1_000;
      case MILLISECONDS -> count;
      case MICROSECONDS -> count / 1_000;
      case NANOSECONDS -> count / 1_000_000;
    };
  }

  private static BigDecimal decimal(String number) {
    return new BigDecimal(number.replace(',', '.'));
  }

  /** The value of bare digits that surely fit a {@code long}, which nearly all epoch times are. */
  private static long plainCount(String text) {
    if (text.length() > 19 || (text.length() == 19 && text.charAt(0) == '9')) {
      return NOT_PLAIN;
    }
    long count = 0;
    for (int i = 0; i < text.length(); i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        return NOT_PLAIN;
      }
      count = count * 10 + digit;
    }
    return count;
  }
}
