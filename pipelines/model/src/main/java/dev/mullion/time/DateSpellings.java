package dev.mullion.time;

import static java.lang.Integer.parseInt;

import java.time.LocalDate;
import java.time.Month;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the spellings of a date that can mean only one thing, and asks for a format otherwise. */
final class DateSpellings {
  private static final Pattern WEEKDAY =
      Pattern.compile("^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\\b\\.?");
  private static final Pattern GAPS = Pattern.compile("[ ,]+");

  private static final String DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th)?";
  private static final String MONTH = "(?<month>[a-z]{3,9})";
  private static final String YEAR = "(?<year>\\d{4})";
  private static final String GAP = "(?:[-/. ]|\\. )";

  private static final Pattern YEAR_FIRST =
      Pattern.compile("(\\d{4}|[+-]\\d{4,9})([-/.])(\\d{1,2})\\2(\\d{1,2})");
  private static final Pattern YEAR_LAST =
      Pattern.compile("(\\d{1,2})([-/.])(\\d{1,2})\\2(\\d{4}|\\d\\d)");
  private static final Pattern[] WITH_MONTH_NAME = {
    Pattern.compile(DAY + GAP + "?" + MONTH + GAP + "?" + YEAR),
    Pattern.compile(MONTH + GAP + DAY + GAP + YEAR),
    Pattern.compile(YEAR + GAP + MONTH + GAP + DAY)
  };

  private DateSpellings() {}

  /** {@code clockPattern} completes the format that a message suggests. */
  static LocalDate read(String text, String clockPattern) throws BadTimeException {
    String undated = WEEKDAY.matcher(text.strip().toLowerCase(Locale.ROOT)).replaceFirst("");
    String date = GAPS.matcher(undated).replaceAll(" ").strip();

    Matcher match = YEAR_FIRST.matcher(date);
    if (match.matches()) {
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

  private static LocalDate readYearLast(Matcher date, String clockPattern) throws BadTimeException {
    int first = parseInt(date.group(1));
    int second = parseInt(date.group(3));
    String year = date.group(4);
    if (year.length() == 4 && (first > 12 || first == second)) {
      return LocalDate.of(parseInt(year), second, first);
    }
    if (year.length() == 4 && second > 12) {
      return LocalDate.of(parseInt(year), first, second);
    }
    String gap = date.group(2);
    String ending = gap + "y".repeat(year.length()) + clockPattern;
    throw new BadTimeException(
        "is ambiguous: %s could come first; set the time's format to \"d%sM%s\" or \"M%sd%s\""
            .formatted(
                year.length() == 4 ? "the day or the month" : "the day, the month or the year",
                gap,
                ending,
                gap,
                ending));
  }
}
