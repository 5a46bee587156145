package dev.mullion.time;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.regex.Pattern;

/** {@code format: dotnet_ticks}: local times as tenths of a microsecond since the year 1. */
record DotNetTicks(ZoneId zone) implements TimeReader.Notation {
  static final String FORMAT = "dotnet_ticks";

  private static final LocalDateTime TICK_ZERO = LocalDate.of(1, 1, 1).atStartOfDay();
  private static final long PER_SECOND = 10_000_000;
  private static final int NANOS_PER_TICK = 100;
  private static final Pattern COUNT = Pattern.compile("[0-2]?\\d{1,18}");

  private static final long IN_1990 = 627_667_488_000_000_000L;
  private static final long IN_2101 = 662_695_776_000_000_000L;

  /** Whether the number, as ticks, is in the years from which epoch numbers are taken. */
  static boolean isPlausible(long count) {
    return count >= IN_1990 && count < IN_2101;
  }

  @Override
  public long read(String text) throws BadTimeException {
    return instantOf(text).toEpochMilli();
  }

  @Override
  public int nanosPastMillis(String text) throws BadTimeException {
    return TimeReader.nanosPastMillisOf(instantOf(text));
  }

  private Instant instantOf(String text) throws BadTimeException {
    if (!COUNT.matcher(text).matches()) {
      throw new BadTimeException("is not a count of ticks, which format dotnet_ticks needs");
    }
    long ticks = Long.parseLong(text);
    return TICK_ZERO
        .plusSeconds(ticks / PER_SECOND)
        .plusNanos(ticks % PER_SECOND * NANOS_PER_TICK)
        .atZone(zone)
        .toInstant();
  }
}
