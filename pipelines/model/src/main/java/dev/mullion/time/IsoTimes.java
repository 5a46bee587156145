package dev.mullion.time;

import java.io.Serializable;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The per-event path for {@code 2024-03-09T14:05:06.789+01:00} and its shorter forms, which
 * allocates nothing. Whatever else it meets, invalid or not, it leaves to {@link Spellings}.
 */
final class IsoTimes implements Serializable {
  private static final long serialVersionUID = 1;

  /** The answer for text in any other form. */
  static final long OTHER = Long.MIN_VALUE;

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

  /** Completes a bare date, or a time that ends at its minute, so that it too is read here. */
  static String withSeconds(String text) {
    return switch (text.length()) {
      case 10 -> beginsWithDate(text) ? text + "T00:00:00" : text;
      case 16 -> beginsWithDate(text) ? text + ":00" : text;
      default -> text;
    };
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
    if (text.length() < 24 || (text.charAt(19) != '.' && text.charAt(19) != ',')) {
      return 0;
    }
    int nanos = 0;
    int at = 20;
    for (int weight = 100_000_000; at < text.length() && digit(text, at) >= 0; weight /= 10) {
      nanos += weight * digit(text, at++);
    }
    return nanos % TimeReader.NANOS_PER_MILLI;
  }

  long read(String text) {
    int length = text.length();
    if (!hasShape(text)) {
      return OTHER;
    }
    int year = digit(text, 0) * 1_000 + digit(text, 1) * 100 + pair(text, 2);
    int month = pair(text, 5);
    int day = pair(text, 8);
    int hour = pair(text, 11);
    int minute = pair(text, 14);
    int second = pair(text, 17);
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

    int at = 19;
    int millis = 0;
    if (at + 1 < length && text.charAt(at) == '.' && digit(text, at + 1) >= 0) {
      at++;
      for (int weight = 100; at < length && digit(text, at) >= 0; weight /= 10) {
        millis += weight * digit(text, at++);
      }
    }

    long epochDay = LocalDate.of(year, month, day).toEpochDay();
    long local = epochDay * SECONDS_PER_DAY + hour * 3_600L + minute * 60L + second;
    long offset = at == length ? zoneOffset(epochDay, local) : writtenOffset(text, at);
    return offset == OTHER ? OTHER : (local - offset) * 1_000 + millis;
  }

  private static long writtenOffset(String text, int at) {
    int rest = text.length() - at;
    char sign = text.charAt(at);
    if (rest == 1 && sign == 'Z') {
      return 0;
    }
    boolean hasMinutes = rest == 5 || (rest == 6 && text.charAt(at + 3) == ':');
    if ((sign != '+' && sign != '-') || (rest != 3 && !hasMinutes)) {
      return OTHER;
    }
    int hours = pair(text, at + 1);
    int minutes = hasMinutes ? pair(text, text.length() - 2) : 0;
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

  private static int pair(String text, int at) {
    return digit(text, at) * 10 + digit(text, at + 1);
  }

  private static int digit(String text, int at) {
    int digit = text.charAt(at) - '0';
    return digit >= 0 && digit <= 9 ? digit : NOT_A_DIGIT;
  }
}
