package dev.mullion.time;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mullion.transforms.event.Event;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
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
  private static final long YEAR_MILLIS = Duration.ofDays(366).toMillis();

  private final String format;
  private final int powerToMillis;
  private final long nanos;
  private final long mostAsNanos;

  EpochUnit(String format, int powerToMillis) {
    this.format = format;
    this.powerToMillis = powerToMillis;
    this.nanos = (long) Math.pow(10, powerToMillis + 6);
    this.mostAsNanos = Long.MAX_VALUE / nanos;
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
      String rival = rivalReading(plainCount(number));
      if (rival != null) {
        throw new BadTimeException("is ambiguous: it could be " + rival);
      }
      return millis;
    }
    throw new BadTimeException(
        "is ambiguous: in no unit is it a time between 1990 and 2100; set the time's format to "
            + FORMATS
            + otherReading(number));
  }

  /** As {@link #readInAnyUnit}, in nanoseconds, with {@link TimeReader#UNSURE} for a refusal. */
  static long nanosInAnyUnit(long count) {
    long nanos = bySize((double) count).epochNanos(count);
    return nanos >= FIRST_PLAUSIBLE * TimeReader.NANOS_PER_MILLI
            && nanos <= LAST_PLAUSIBLE * TimeReader.NANOS_PER_MILLI
            && rivalReading(count) == null
        ? nanos
        : TimeReader.UNSURE;
  }

  @Override
  public long epochNanos(byte[] ascii, int start, int length) {
    return epochNanos(plainCount(ascii, start, length));
  }

  @Override
  public long epochNanos(long whole) {
    return whole >= 0 && whole <= mostAsNanos ? whole * nanos : TimeReader.UNSURE;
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

  /** What else a plausible epoch number may well be, and the fix; or null. */
  private static @Nullable String rivalReading(long count) {
    if (DotNetTicks.isPlausible(count)) {
      return ".NET ticks or nanoseconds; set the time's format to dotnet_ticks or epoch_ns";
    }
    if (isCompactHour(count) && count * 1_000 > System.currentTimeMillis() + YEAR_MILLIS) {
      return "a date and an hour, or seconds that lie over a year ahead; set the time's format to yyyyMMddHH or epoch_s";
    }
    return null;
  }

  private static boolean isCompactHour(long count) {
    if (count < 1900_00_00_00L || count >= 2100_00_00_00L) {
      return false;
    }
    int month = (int) (count / 1_00_00 % 100);
    return month >= 1
        && month <= 12
        && count % 100 <= 24
        && YearMonth.of((int) (count / 1_00_00_00), month).isValidDay((int) (count / 100 % 100));
  }

  private static String otherReading(String number) {
    if (COMPACT_DATE.matcher(number).matches()) {
      return ", or a pattern such as " + "yyyyMMddHHmmss".substring(0, number.length());
    }
    return SPREADSHEET_DAY.matcher(number).matches()
        ? ", or to excel if it is a spreadsheet's day number"
        : "";
  }

  static EpochUnit bySize(String number) {
    long count = plainCount(number);
    return bySize(count != NOT_PLAIN ? (double) count : decimal(number).doubleValue());
  }

  private static EpochUnit bySize(double size) {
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

  static BigDecimal decimal(String number) {
    return new BigDecimal(number.replace(',', '.'));
  }

  /** The value of bare digits that surely fit a {@code long}, which nearly all epoch times are. */
  private static long plainCount(String text) {
    byte[] ascii = text.getBytes(ISO_8859_1);
    return plainCount(ascii, 0, ascii.length);
  }

  static long plainCount(byte[] ascii, int start, int length) {
    if (length == 0 || length > 19 || (length == 19 && ascii[start] == '9')) {
      return NOT_PLAIN;
    }
    long count = 0;
    for (int at = start; at < start + length; at++) {
      int digit = ascii[at] - '0';
      if (digit < 0 || digit > 9) {
        return NOT_PLAIN;
      }
      count = count * 10 + digit;
    }
    return count;
  }
}
