package dev.mullion.time;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Times in a {@code java.time} pattern, with English names in any letter case. */
final class PatternTimes implements TimeReader.Notation {
  private static final long serialVersionUID = 1;

  private final String pattern;
  private final ZoneId zone;
  private final boolean mayBeFinerThanMillis;
  private transient @Nullable DateTimeFormatter formatter;

  PatternTimes(String pattern, ZoneId zone) {
    this.pattern = pattern;
    this.zone = zone;
    this.mayBeFinerThanMillis =
        pattern.contains("SSSS") || pattern.contains("n") || pattern.contains("N");
    checkReadsWhatItWrites();
  }

  @Override
  public long read(String text) throws BadTimeException {
    return TimeReader.checkRange(parse(text));
  }

  @Override
  public int nanosPastMillis(String text) throws BadTimeException {
    return mayBeFinerThanMillis
        ? parse(text).get(ChronoField.NANO_OF_SECOND) % TimeReader.NANOS_PER_MILLI
        : 0;
  }

  @Override
  public boolean takesNumbers() {
    return pattern.contains("[") || pattern.chars().noneMatch(c -> "-/:".indexOf(c) >= 0);
  }

  @Override
  public boolean numbersAreInOrder() {
    return takesNumbers() && (pattern.startsWith("y") || pattern.startsWith("u"));
  }

  private Instant parse(String text) throws BadTimeException {
    try {
      return resolve(formatter().parse(text)).toInstant();
    } catch (DateTimeException e) {
      String detail = e.getCause() == null ? "" : " (" + e.getCause().getMessage() + ")";
      throw new BadTimeException("does not match the format \"" + pattern + "\"" + detail);
    }
  }

  private ZonedDateTime resolve(TemporalAccessor parsed) {
    LocalTime time = parsed.query(TemporalQueries.localTime());
    if (time == null
        && (parsed.isSupported(ChronoField.HOUR_OF_AMPM)
            || parsed.isSupported(ChronoField.MINUTE_OF_HOUR)
            || parsed.isSupported(ChronoField.HOUR_OF_DAY))) {
      throw new DateTimeException("the time of day is incomplete");
    }
    LocalTime timeOfDay = Objects.requireNonNullElse(time, LocalTime.MIDNIGHT);
    if (time != null && parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
      return ZonedDateTime.from(parsed);
    }
    ZoneId written = parsed.query(TemporalQueries.zone());
    return ZonedDateTime.of(
        LocalDate.from(parsed), timeOfDay, Objects.requireNonNullElse(written, zone));
  }

  /** Finds the classic slips (YYYY, mm for MM, hh without a) before any row is read. */
  private void checkReadsWhatItWrites() {
    ZonedDateTime sample = ZonedDateTime.of(2023, 11, 24, 15, 47, 38, 0, zone);
    try {
      ZonedDateTime reread = resolve(formatter().parse(formatter().format(sample)));
      if (reread.toLocalDate().equals(sample.toLocalDate())) {
        return;
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new IllegalArgumentException(notAFormat(), e);
    }
    throw new IllegalArgumentException(notAFormat());
  }

  private String notAFormat() {
    return "format \"%s\" cannot be read as a date and time; use %s, or a java.time pattern such as"
            .formatted(pattern, EpochUnit.FORMATS)
        + " \"dd/MM/yyyy HH:mm:ss\" (yyyy is the year, MM the month, dd the day, HH the hour, mm"
        + " the minute; hh needs a for AM or PM)";
  }

  private DateTimeFormatter formatter() {
    DateTimeFormatter known = formatter;
    if (known == null) {
      // The default style would read 30 February as the 29th. The strict one wants an era for yyyy.
      DateTimeFormatterBuilder builder =
          new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
      if (pattern.indexOf('y') >= 0) {
        builder.parseDefaulting(ChronoField.ERA, 1);
      }
      known = builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
      formatter = known;
    }
    return known;
  }
}
