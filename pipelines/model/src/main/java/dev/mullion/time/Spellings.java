package dev.mullion.time;

import static java.lang.Integer.parseInt;
import static java.util.regex.Pattern.CASE_INSENSITIVE;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the spellings of a time that can mean only one thing. It cuts out the time of day, with its
 * zone, wherever that stands, and leaves the rest to {@link DateSpellings}.
 */
final class Spellings {
  private static final String OFFSET = "[+-]\\d{1,2}:\\d\\d(?::\\d\\d)?|[+-]\\d{4}|[+-]\\d{1,2}";
  private static final String REGION = "[a-z]+/[a-z0-9_/+-]+";

  /** What Go and JavaScript write after an offset, which adds nothing to it. */
  private static final String AFTER_OFFSET = ZoneNames.WORD + "|[+-]\\d{2,4}|\\([a-z ]+\\)";

  private static final String GO_MONOTONIC = "(?: m=[+-][\\d.]+)?";

  private static final Pattern CLOCK =
      Pattern.compile(
          "(?:(?<=\\d)[t:_]|\\bat |(?<![\\d:]))(?<hour>\\d{1,2}):(?<minute>\\d\\d)"
              + "(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d+))?)?"
              + "(?: ?(?<half>[ap])\\.?m\\b\\.?)?"
              + ("(?: ?\\(?(?<name>(?:z|ut)(?![a-z])|" + ZoneNames.WORD + ")\\)?)?")
              + ("(?: ?(?<offset>" + OFFSET + ")(?: (?:" + AFTER_OFFSET + "))?)?")
              + ("(?:[ \\[](?<region>" + REGION + "|utc)]?)?" + GO_MONOTONIC + "(?= |,|$)"),
          CASE_INSENSITIVE);

  /** ISO 8601 without separators, as in 20240309T140506Z. */
  private static final Pattern BASIC =
      Pattern.compile("(\\d{4})-?(\\d\\d)-?(\\d\\d)[T ](\\d\\d)(\\d\\d)(\\d\\d)?(?!\\d)");

  /** Formatters put these before AM and PM, and web pages everywhere. */
  private static final Pattern SPACES = Pattern.compile("[\\s\\u00a0\\u202f]+");

  private Spellings() {}

  static Instant read(String original, ZoneId zone, DateSpellings dates) throws BadTimeException {
    String text = withSeparators(SPACES.matcher(original).replaceAll(" ").strip());
    try {
      Matcher clock = CLOCK.matcher(text);
      if (!clock.find()) {
        return dates.read(text, "").atStartOfDay(zone).toInstant();
      }
      String rest = text.substring(0, clock.start()) + " " + text.substring(clock.end());
      LocalDateTime local = onDate(dates.read(rest, patternOf(clock)), clock);
      return ZonedDateTime.of(local, zoneOf(clock, local, zone)).toInstant();
    } catch (DateTimeException e) {
      throw new BadTimeException("is not a real time (" + e.getMessage() + ")");
    }
  }

  private static String withSeparators(String text) {
    Matcher basic = BASIC.matcher(text);
    if (!basic.lookingAt()) {
      return text;
    }
    return basic.replaceFirst(basic.group(6) == null ? "$1-$2-$3T$4:$5" : "$1-$2-$3T$4:$5:$6");
  }

  private static LocalDateTime onDate(LocalDate date, Matcher clock) {
    int hour = parseInt(clock.group("hour"));
    int minute = parseInt(clock.group("minute"));
    int second = clock.group("second") == null ? 0 : parseInt(clock.group("second"));
    String fraction = clock.group("fraction");
    int nanos = fraction == null ? 0 : parseInt((fraction + "00000000").substring(0, 9));

    String half = clock.group("half");
    if (half != null) {
      if (hour > 12) {
        throw new DateTimeException("hour " + hour + " cannot take AM or PM");
      }
      hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    }
    if (hour == 24 && minute == 0 && second == 0 && nanos < TimeReader.NANOS_PER_MILLI) {
      return date.plusDays(1).atStartOfDay();
    }
    // Epoch time has no leap seconds; this keeps one in its minute, and after the second before.
    boolean leapSecond = second == 60 && minute == 59;
    return leapSecond
        ? date.atTime(hour, minute, 59, 999_000_000)
        : date.atTime(hour, minute, second, nanos);
  }

  private static ZoneId zoneOf(Matcher clock, LocalDateTime local, ZoneId otherwise)
      throws BadTimeException {
    String offset = clock.group("offset");
    if (offset != null) {
      return ZoneOffset.of(
          offset.indexOf(':') == 2 ? offset.charAt(0) + "0" + offset.substring(1) : offset);
    }
    String region = clock.group("region");
    ZoneId zone =
        region == null
            ? otherwise
            : region.equalsIgnoreCase("utc") ? ZoneOffset.UTC : ZoneId.of(region);
    String name = clock.group("name");
    if (name == null) {
      return zone;
    }
    boolean isZOrUt = name.length() <= 2;
    return isZOrUt ? ZoneOffset.UTC : ZoneNames.meaning(name, local, zone);
  }

  /** The end of the pattern to suggest when the date turns out to be ambiguous. */
  private static String patternOf(Matcher clock) {
    String fraction = clock.group("fraction");
    return (clock.group("half") == null ? " H:mm" : " h:mm")
        + ifPresent(clock.group("second"), ":ss")
        + (fraction == null ? "" : "." + "S".repeat(Math.min(9, fraction.length())))
        + ifPresent(clock.group("half"), " a")
        + ifPresent(clock.group("offset"), "[ ]XXX");
  }

  private static String ifPresent(@Nullable String part, String pattern) {
    return part == null ? "" : pattern;
  }
}
