package dev.mullion.time;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Times in a {@code java.time} pattern, with English names in any letter case. */
final class PatternTimes implements TimeReader.Notation {
  private static final long serialVersionUID = 1;

  /** Quoted text, or a run of one letter, or any other character. */
  private static final Pattern PART = Pattern.compile("'[^']*'|([A-Za-z])\\1*|.", Pattern.DOTALL);

  private static final Pattern ZONE_NAME =
      Pattern.compile("(?<![a-z/_])" + ZoneNames.WORD + "(?![+-]?\\d)", Pattern.CASE_INSENSITIVE);

  /** A pattern, ready for use, and whether it has a {@code z} for a zone's short name. */
  private record Compiled(DateTimeFormatter formatter, boolean namesZone) {}

  private final String pattern;
  private final ZoneId zone;
  private final @Nullable Integer year;
  private final boolean mayBeFinerThanMillis;
  private transient @Nullable Compiled compiled;

  /** {@code year} is given if the pattern has none. */
  PatternTimes(String pattern, ZoneId zone, @Nullable Integer year) {
    this.pattern = pattern;
    this.zone = zone;
    this.year = year;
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
    return mayBeFinerThanMillis ? TimeReader.nanosPastMillisOf(parse(text)) : 0;
  }

  @Override
  public boolean takesNumbers() {
    return pattern.contains("[") || pattern.chars().noneMatch(c -> "-/:".indexOf(c) >= 0);
  }

  @Override
  public boolean numbersAreInOrder() {
    return takesNumbers() && (pattern.startsWith("y") || pattern.startsWith("u"));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PatternTimes that
        && pattern.equals(that.pattern)
        && zone.equals(that.zone)
        && Objects.equals(year, that.year);
  }

  @Override
  public int hashCode() {
    return Objects.hash(pattern, zone, year);
  }

  private Instant parse(String text) throws BadTimeException {
    try {
      MatchResult name = compiled().namesZone() ? zoneNameIn(text) : null;
      if (name == null) {
        return resolve(compiled().formatter().parse(text), text).toInstant();
      }
      TemporalAccessor parsed =
          compiled()
              .formatter()
              .parse(text.substring(0, name.start()) + "Z" + text.substring(name.end()));
      ZonedDateTime time = resolve(parsed, text);
      return parsed.isSupported(ChronoField.OFFSET_SECONDS)
          ? time.toInstant()
          : time.withZoneSameLocal(ZoneNames.meaning(name.group(), time.toLocalDateTime(), zone))
              .toInstant();
    } catch (DateTimeException e) {
      String detail = e.getCause() == null ? "" : " (" + e.getCause().getMessage() + ")";
      throw new BadTimeException("does not match the format \"" + pattern + "\"" + detail);
    }
  }

  /** The last word that a zone is known by, or that is in capitals and not part of the pattern. */
  private @Nullable MatchResult zoneNameIn(String text) {
    return ZONE_NAME
        .matcher(text)
        .results()
        .filter(
            word ->
                ZoneNames.isKnown(word.group(), zone)
                    || (word.group().equals(word.group().toUpperCase(Locale.ROOT))
                        && !pattern.contains(word.group())))
        .reduce((earlier, later) -> later)
        .orElse(null);
  }

  private ZonedDateTime resolve(TemporalAccessor parsed, String text) {
    LocalTime time = parsed.query(TemporalQueries.localTime());
    if (time == null
        && (parsed.isSupported(ChronoField.HOUR_OF_AMPM)
            || parsed.isSupported(ChronoField.MINUTE_OF_HOUR)
            || parsed.isSupported(ChronoField.HOUR_OF_DAY))) {
      throw new DateTimeException("the time of day is incomplete");
    }
    LocalTime timeOfDay = Objects.requireNonNullElse(time, LocalTime.MIDNIGHT);
    ZoneId written =
        parsed.isSupported(ChronoField.OFFSET_SECONDS)
            ? ZoneOffset.from(parsed)
            : parsed.query(TemporalQueries.zone());
    LocalDateTime local = LocalDate.from(parsed).atTime(timeOfDay);
    if (written != null && !(written instanceof ZoneOffset) && pattern.contains("zzzz")) {
      written = ZoneNames.inNamedSeason(written, local, text);
    }
    return local.atZone(Objects.requireNonNullElse(written, zone));
  }

  /** Finds the classic slips (YYYY, mm for MM, hh without a) before any row is read. */
  private void checkReadsWhatItWrites() {
    if (!hasAnyOf(year == null ? "yuYg" : "MLDQq")) {
      throw new IllegalArgumentException(notAFormat());
    }
    if (year != null && hasAnyOf("yuY")) {
      throw new IllegalArgumentException("format \"" + pattern + "\" has a year; remove year");
    }
    LocalDate day = LocalDate.of(Objects.requireNonNullElse(year, 2023), 11, 24);
    LocalDate expected =
        hasDay()
            ? day
            : day.withDayOfMonth(1).withMonth(hasAnyOf("ML") ? 11 : hasAnyOf("Qq") ? 10 : 1);
    try {
      DateTimeFormatter formatter = compiled().formatter();
      String written = formatter.format(day.atTime(15, 47, 38).atZone(zone));
      if (resolve(formatter.parse(written), written).toLocalDate().equals(expected)) {
        return;
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new IllegalArgumentException(notAFormat(), e);
    }
    throw new IllegalArgumentException(notAFormat());
  }

  private String notAFormat() {
    return "format \"%s\" cannot be read as a date and time; use %s, excel, dotnet_ticks or a java.time pattern such as"
            .formatted(pattern, EpochUnit.FORMATS.replace(" or", ","))
        + " \"dd/MM/yyyy HH:mm:ss\" (yyyy is the year, MM the month, dd the day, HH the hour, mm"
        + " the minute; hh needs a for AM or PM)"
        + (year == null && !hasAnyOf("yuY") ? "; for times without a year, add year: 2024" : "");
  }

  /** A time of day without a date's day is a slip, and not the first of the month. */
  private boolean hasDay() {
    return hasAnyOf("dDFgwWEecHhkKmsaB");
  }

  private boolean hasAnyOf(String letters) {
    return PART.matcher(pattern)
        .results()
        .anyMatch(part -> letters.indexOf(part.group().charAt(0)) >= 0);
  }

  private Compiled compiled() {
    Compiled known = compiled;
    if (known == null) {
      known = compile();
      compiled = known;
    }
    return known;
  }

  private Compiled compile() {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    int appended = 0;
    for (Matcher part = PART.matcher(pattern); part.find(); ) {
      if (part.group().matches("z{1,3}")) {
        // A name is taken out of the text before it is parsed, and judged by ZoneNames.
        builder.appendPattern(pattern.substring(appended, part.start())).appendZoneOrOffsetId();
        appended = part.end();
      }
    }
    builder.appendPattern(pattern.substring(appended));
    // The default style would read 30 February as the 29th. The strict one wants an era for yyyy.
    if (pattern.indexOf('y') >= 0) {
      builder.parseDefaulting(ChronoField.ERA, 1);
    }
    if (year != null) {
      builder.parseDefaulting(ChronoField.YEAR, year);
    }
    if (!hasDay()) {
      builder.parseDefaulting(
          hasAnyOf("ML")
              ? ChronoField.DAY_OF_MONTH
              : hasAnyOf("Qq") ? IsoFields.DAY_OF_QUARTER : ChronoField.DAY_OF_YEAR,
          1);
    }
    return new Compiled(
        builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT), appended > 0);
  }
}
