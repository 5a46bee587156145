package dev.mullion.row;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;

/** Writes times as ISO 8601. A window's row has two, and a {@code DateTimeFormatter} is slow. */
final class TimeText {
  private static final int SECONDS_PER_DAY = 86_400;

  private TimeText() {}

  /** With seconds, with 0, 3, 6 or 9 decimal places, and with the zone's offset. */
  static String of(Instant time, ZoneId zone) {
    ZoneOffset offset = zone instanceof ZoneOffset fixed ? fixed : zone.getRules().getOffset(time);
    long local = time.getEpochSecond() + offset.getTotalSeconds();
    int second = Math.floorMod(local, SECONDS_PER_DAY);
    StringBuilder text = new StringBuilder(35);
    text.append(LocalDate.ofEpochDay(Math.floorDiv(local, SECONDS_PER_DAY))).append('T');
    twoDigits(second / 3_600, text).append(':');
    twoDigits(second / 60 % 60, text).append(':');
    twoDigits(second % 60, text);
    int nanos = time.get(ChronoField.NANO_OF_SECOND);
    if (nanos != 0) {
      int places = nanos % 1_000_000 == 0 ? 3 : nanos % 1_000 == 0 ? 6 : 9;
      // The leading 1 keeps the fraction's own leading zeros.
      text.append('.').append(Integer.toString(1_000_000_000 + nanos), 1, 1 + places);
    }
    return text.append(offset.getId()).toString();
  }

  private static StringBuilder twoDigits(int number, StringBuilder text) {
    return text.append((char) ('0' + number / 10)).append((char) ('0' + number % 10));
  }
}
