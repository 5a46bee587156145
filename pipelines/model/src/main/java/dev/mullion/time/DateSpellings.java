package dev.mullion.time;

import static java.lang.Integer.parseInt;

import java.time.LocalDate;
import java.time.Month;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the spellings of a date that can mean only one thing, and asks for a format otherwise.
 *
 * @param year that of dates without one
 * @param file knows whether the day or the month comes first
 */
record DateSpellings(@Nullable Integer year, DayOrder.@Nullable Settler file) {
  private static final Pattern WEEKDAY =
      Pattern.compile("^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\\b\\.?");
  private static final Pattern GAPS = Pattern.compile("[ ,]+");

  private static final String DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th)?";
  private static final String MONTH = "(?<month>[a-z]{3,9})";
  private static final String YEAR = "(?<year>\\d{4})";
  private static final String GAP = "(?:[-/. ]|\\. )";

  /** As in {@code 19. 5. 2024} and {@code 2024. 5. 19.}, from Czech or Korean spreadsheets. */
  private static final Pattern DOTTED = Pattern.compile("(\\d+)\\. ?(\\d+)\\. ?(\\d+)\\.?");

  /** Alone it could be an epoch number. FIX puts a hyphen between it and the time of day. */
  private static final Pattern COMPACT =
      Pattern.compile("((?:19|20)\\d\\d)(0\\d|1[0-2])(\\d\\d)-?");

  private static final Pattern YEAR_FIRST =
      Pattern.compile("(\\d{4}|[+-]\\d{4,9})([-/.])(\\d{1,2})\\2(\\d{1,2})");
  private static final Pattern YEAR_LAST =
      Pattern.compile("(\\d{1,2})([-/.])(\\d{1,2})\\2(\\d{4}|\\d\\d)");
  private static final Pattern[] WITH_MONTH_NAME = {
    Pattern.compile(DAY + GAP + "?" + MONTH + GAP + "?" + YEAR),
    Pattern.compile(MONTH + GAP + DAY + GAP + YEAR),
    Pattern.compile(YEAR + GAP + MONTH + GAP + DAY)
  };

  private static final Pattern NO_YEAR =
      Pattern.compile("\\d{1,2}([-/.])\\d{1,2}\\.?|[a-z]{3,9}\\.? \\d{1,2}|\\d{1,2}[- ][a-z]{3,9}");

  /** {@code clockPattern} completes the format that a message suggests. */
  LocalDate read(String text, String clockPattern) throws BadTimeException {
    String undated = WEEKDAY.matcher(text.strip().toLowerCase(Locale.ROOT)).replaceFirst("");
    String date = GAPS.matcher(undated).replaceAll(" ").strip();

    Matcher match = NO_YEAR.matcher(date);
    boolean lacksYear = match.matches() && !clockPattern.isEmpty();
    if (year != null && match.matches()) {
      match.reset(
          match.group(1) == null
              ? date + " " + year
              : date.replaceFirst("\\.$", "") + match.group(1) + year);
    } else if (lacksYear) {
      throw new BadTimeException(
          "has no year; state it, as in time: {field: ts, year: 2024}, with a format if need be");
    }
    if (match.usePattern(DOTTED).matches()) {
      match.reset(match.group(1) + "." + match.group(2) + "." + match.group(3));
    } else if (!clockPattern.isEmpty() && match.usePattern(COMPACT).matches()) {
      match.reset(match.group(1) + "-" + match.group(2) + "-" + match.group(3));
    }
    if (match.usePattern(YEAR_FIRST).matches()) {
      return LocalDate.of(
          parseInt(match.group(1)), parseInt(match.group(3)), parseInt(match.group(4)));
    }
    if (match.usePattern(YEAR_LAST).matches()) {
      return readYearLast(match, clockPattern);
    }
    for (Pattern pattern : WITH_MONTH_NAME) {
      if (match.usePattern(pattern).matches()) {
        for (Month month : Month.values()) {
          if (month.name().toLowerCase(Locale.ROOT).startsWith(match.group("month"))) {
            return LocalDate.of(parseInt(match.group("year")), month, parseInt(match.group("day")));
          }
        }
      }
    }
    throw new BadTimeException(
        "is not a time in any spelling that can mean only one thing; write it as"
            + " 2024-03-09T14:05:06Z, or set the time's format to a pattern such as"
            + " \"dd.MM.yy HH:mm\"");
  }

  private LocalDate readYearLast(Matcher date, String clockPattern) throws BadTimeException {
    int first = parseInt(date.group(1));
    int second = parseInt(date.group(3));
    String digits = date.group(4);
    String problem = "the day, the month or the year could come first";
    if (digits.length() == 4) {
      DayOrder shown = first > 12 ? DayOrder.DAY_FIRST : second > 12 ? DayOrder.MONTH_FIRST : null;
      // A date that does not exist fails here, before it can settle anything.
      LocalDate alone = dateOf(shown, first, second, parseInt(digits));
      DayOrder order = file == null ? shown : file.settle(shown);
      if (first == second || (shown != null && (order == null || order == shown))) {
        return alone;
      }
      if (shown == null && order != null) {
        return dateOf(order, first, second, parseInt(digits));
      }
      problem =
          shown == null
              ? "the day or the month could come first"
              : "its file has dates with the day first and dates with the month first";
    }
    String gap = date.group(2);
    String ending = gap + "y".repeat(digits.length()) + clockPattern;
    throw new BadTimeException(
        "is ambiguous: %s; set the time's format to \"d%sM%s\" or \"M%sd%s\""
            .formatted(problem, gap, ending, gap, ending));
  }

  private static LocalDate dateOf(@Nullable DayOrder order, int first, int second, int year) {
    return order == DayOrder.MONTH_FIRST
        ? LocalDate.of(year, first, second)
        : LocalDate.of(year, second, first);
  }
}
