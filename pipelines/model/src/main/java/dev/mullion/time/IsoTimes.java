package dev.mullion.time;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Serializable;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The per-event path for {@code 2024-03-09T14:05:06.789+01:00} and its shorter forms. Whatever else
 * it meets, invalid or not, it leaves to {@link Spellings}.
 */
final class IsoTimes implements Serializable {
  private static final long serialVersionUID = 1;

  private static final long OTHER = TimeReader.UNSURE;

  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long MOST_SECONDS_AS_NANOS = Long.MAX_VALUE / NANOS_PER_SECOND - 1;

  /** The lengths of a date, and of one with a time down to the minute and to the second. */
  private static final int DATE = 10;

  private static final int MINUTES = 16;
  private static final int SECONDS = 19;

  /** Negative enough that a number with one such digit is negative. */
  private static final int NOT_A_DIGIT = -100_000;

  private static final int SECONDS_PER_DAY = 86_400;

  /** A local day on which the zone's offset does not change. */
  private record SteadyDay(long epochDay, int offsetSeconds) {}

  private final ZoneId zone;

  /** Immutable, so threads that race for it lose only the saving. */
  private transient @Nullable SteadyDay lastDay;

  IsoTimes(ZoneId zone) {
    this.zone = zone;
  }

  static boolean beginsWithDate(String text) {
    return text.length() >= 10 && text.charAt(4) == '-' && text.charAt(7) == '-';
  }

  /** Whether the text begins with a date and a time of day, down to the second. */
  static boolean hasShape(String text) {
    return text.length() >= 19
        && beginsWithDate(text)
        && (text.charAt(10) == 'T' || text.charAt(10) == ' ')
        && text.charAt(13) == ':'
        && text.charAt(16) == ':';
  }

  /** The fourth to ninth digits of the fraction, in text that {@link #hasShape}. */
  static int nanosPastMillis(String text) {
    boolean isFine = text.length() > SECONDS + 4 && digit((byte) text.charAt(SECONDS + 4)) >= 0;
    if (!isFine) {
      return 0;
    }
    byte[] ascii = text.getBytes(ISO_8859_1);
    return fraction(ascii, 0, ascii.length) % TimeReader.NANOS_PER_MILLI;
  }

  /** Epoch milliseconds, or {@link TimeReader#UNSURE}. */
  long read(String text) {
    if (!beginsWithDate(text)) {
      return OTHER;
    }
    byte[] ascii = text.getBytes(ISO_8859_1);
    long second = epochSecond(ascii, 0, ascii.length);
    return second == OTHER
        ? OTHER
        : second * 1_000 + fraction(ascii, 0, ascii.length) / TimeReader.NANOS_PER_MILLI;
  }

  long epochNanos(byte[] ascii, int start, int length) {
    long second = epochSecond(ascii, start, length);
    return second < -MOST_SECONDS_AS_NANOS || second > MOST_SECONDS_AS_NANOS
        ? OTHER
        : second * NANOS_PER_SECOND + fraction(ascii, start, length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IsoTimes that && zone.equals(that.zone);
  }

  @Override
  public int hashCode() {
    return zone.hashCode();
  }

  private long epochSecond(byte[] text, int start, int length) {
    if ((length < SECONDS && length != DATE && length != MINUTES)
        || text[start + 4] != '-'
        || text[start + 7] != '-'
        || (length > DATE && text[start + DATE] != 'T' && text[start + DATE] != ' ')
        || (length > DATE && text[start + 13] != ':')
        || (length > MINUTES && text[start + MINUTES] != ':')) {
      return OTHER;
    }
    int year = digit(text[start]) * 1_000 + digit(text[start + 1]) * 100 + pair(text, start + 2);
    int month = pair(text, start + 5);
    int day = pair(text, start + 8);
    int hour = length > DATE ? pair(text, start + 11) : 0;
    int minute = length > DATE ? pair(text, start + 14) : 0;
    int second = length > MINUTES ? pair(text, start + 17) : 0;
    if ((year | hour | minute | second) < 0
        || hour > 23
        || minute > 59
        || second > 59
        || month < 1
        || month > 12
        || day < 1
        || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))) {
      return OTHER;
    }

    int end = start + length;
    int at = start + Math.min(length, SECONDS);
    if (at + 1 < end && text[at] == '.' && digit(text[at + 1]) >= 0) {
      do {
        at++;
      } while (at < end && digit(text[at]) >= 0);
    }

    long epochDay = LocalDate.of(year, month, day).toEpochDay();
    long local = epochDay * SECONDS_PER_DAY + hour * 3_600L + minute * 60L + second;
    long offset = at == end ? zoneOffset(epochDay, local) : writtenOffset(text, at, end);
    return offset == OTHER ? OTHER : local - offset;
  }

  /** The nanoseconds that follow the seconds. */
  private static int fraction(byte[] text, int start, int length) {
    if (length <= SECONDS || (text[start + SECONDS] != '.' && text[start + SECONDS] != ',')) {
      return 0;
    }
    int nanos = 0;
    int at = start + SECONDS + 1;
    for (int weight = 100_000_000; at < start + length && digit(text[at]) >= 0; weight /= 10) {
      nanos += weight * digit(text[at++]);
    }
    return nanos;
  }

  private static long writtenOffset(byte[] text, int at, int end) {
    int rest = end - at;
    byte sign = text[at];
    if (rest == 1 && sign == 'Z') {
      return 0;
    }
    boolean hasMinutes = rest == 5 || (rest == 6 && text[at + 3] == ':');
    if ((sign != '+' && sign != '-') || (rest != 3 && !hasMinutes)) {
      return OTHER;
    }
    int hours = pair(text, at + 1);
    int minutes = hasMinutes ? pair(text, end - 2) : 0;
    if ((hours | minutes) < 0 || hours > 17 || minutes > 59) {
      return OTHER;
    }
    long seconds = hours * 3_600L + minutes * 60L;
    return sign == '+' ? seconds : -seconds;
  }

  private long zoneOffset(long epochDay, long local) {
    SteadyDay known = lastDay;
    if (known != null && known.epochDay() == epochDay) {
      return known.offsetSeconds();
    }
    int atStart = offsetAt(epochDay * SECONDS_PER_DAY);
    if (atStart != offsetAt((epochDay + 1) * SECONDS_PER_DAY)) {
      return offsetAt(local);
    }
    lastDay = new SteadyDay(epochDay, atStart);
    return atStart;
  }

  /** In a gap or an overlap, this is the offset before the change. */
  private int offsetAt(long local) {
    return zone.getRules()
        .getOffset(LocalDateTime.ofEpochSecond(local, 0, ZoneOffset.UTC))
        .getTotalSeconds();
  }

  private static int pair(byte[] text, int at) {
    return digit(text[at]) * 10 + digit(text[at + 1]);
  }

  private static int digit(byte character) {
    int digit = character - '0';
    return digit >= 0 && digit <= 9 ? digit : NOT_A_DIGIT;
  }
}
