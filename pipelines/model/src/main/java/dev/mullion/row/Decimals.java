package dev.mullion.row;

import dev.mullion.transforms.accumulator.DecimalMath;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads text as exact decimals, and holds the limits on numbers. */
public final class Decimals {
  public static final int MAX_DIGITS = DecimalMath.MAX_DIGITS;
  public static final int MAX_EXPONENT = DecimalMath.MAX_EXPONENT;

  /** Any run of this many digits fits a long. */
  public static final int LONG_DIGITS = DecimalMath.LONG_DIGITS;

  private static final String TOO_LARGE =
      "is past the limit for a number: 1,000 digits, and an exponent from -1,000 to 1,000";
  private static final String NOT_A_NUMBER = "is not a number";
  private static final Set<String> MISSING = Set.of("", "na", "n/a", "nan", "null");
  private static final Pattern SHAPE =
      Pattern.compile("([+-]?)([0-9.,][0-9.,' ]*+)(?:[eE]([+-]?[0-9]++))?");

  private Decimals() {}

  public static long powerOfTen(int exponent) {
    return DecimalMath.powerOfTen(exponent);
  }

  public static boolean fitsLong(BigDecimal number) {
    return DecimalMath.fitsLong(number);
  }

  public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
    return DecimalMath.divide(dividend, divisor);
  }

  public static boolean isWithinLimits(BigDecimal number) {
    return DecimalMath.isWithinLimits(number);
  }

  public static BigDecimal shortest(BigDecimal number) {
    return DecimalMath.shortest(number);
  }

  /**
   * Returns the number that {@code text} spells, or null if it marks a missing one.
   *
   * @throws BadValueException if it is no number, could be two, or is past the limits
   */
  public static @Nullable BigDecimal parse(String text, TextMark mark, String field) {
    BigDecimal plain = parsePlain(text, mark);
    if (plain != null) {
      return plain;
    }
    if (marksMissing(text)) {
      return null;
    }
    BigDecimal number = parseSpelledOut(tidy(text), mark, field);
    if (number == null) {
      boolean stated = mark == TextMark.POINT || mark == TextMark.COMMA;
      String setting = stated ? " under the source's decimal: \"" + mark.symbol + "\"" : "";
      throw new BadValueException(field, text, NOT_A_NUMBER + setting);
    }
    return number;
  }

  /** Whether the text is spelled as a number, even one that {@link #parse} would refuse. */
  static boolean isNumber(String text, TextMark mark) {
    try {
      return parsePlain(text, mark) != null || parseSpelledOut(tidy(text), mark, "") != null;
    } catch (BadValueException ambiguousOrTooLarge) {
      return true;
    }
  }

  static boolean marksMissing(String text) {
    return MISSING.contains(tidy(text).toLowerCase(Locale.ROOT));
  }

  /**
   * Returns {@code number} if it is within the limits.
   *
   * @throws BadValueException if it is not
   */
  public static BigDecimal checked(BigDecimal number, String field) {
    if (!isWithinLimits(number)) {
      throw new BadValueException(field, number, TOO_LARGE);
    }
    return number;
  }

  /** The usual case, in one pass: a sign, digits that fit a long, and at most one decimal mark. */
  private static @Nullable BigDecimal parsePlain(String text, TextMark mark) {
    int length = text.length();
    int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
    if (length == start || length - start > LONG_DIGITS) {
      return null;
    }
    long unscaled = 0;
    int markAt = -1;
    for (int i = start; i < length; i++) {
      char c = text.charAt(i);
      if (c >= '0' && c <= '9') {
        unscaled = unscaled * 10 + (c - '0');
      } else if ((c == '.' || c == ',') && markAt < 0 && length - start > 1) {
        markAt = i;
      } else {
        return null;
      }
    }
    int scale = markAt < 0 ? 0 : length - markAt - 1;
    if (markAt >= 0 && !isSurelyDecimalMark(text.charAt(markAt), scale, mark)) {
      return null;
    }
    return BigDecimal.valueOf(start == 0 ? unscaled : -unscaled, scale);
  }

  /** Whether {@code found}, the only sign among a number's digits, can only begin its fraction. */
  public static boolean isSurelyDecimalMark(char found, int digitsAfter, TextMark mark) {
    return (found == '.' || found == ',')
        && switch (mark) {
          case POINT, COMMA -> found == mark.symbol;
          case UNSTATED, DAY_FIRST_DATE, MONTH_FIRST_DATE -> found == '.' || digitsAfter != 3;
          case UNSTATED_IN_SEMICOLON_FILE -> digitsAfter != 3;
        };
  }

  /** Spreadsheets write a true minus sign, and group digits with these spaces and this quote. */
  private static String tidy(String text) {
    return text.replace('\u2212', '-')
        .replace('\u00a0', ' ')
        .replace('\u202f', ' ')
        .replace('\u2019', '\'')
        .strip();
  }

  /** Reads the text with each decimal mark that the source allows, and demands one answer. */
  private static @Nullable BigDecimal parseSpelledOut(String text, TextMark mark, String field) {
    if (text.isEmpty() || text.charAt(0) > '9') {
      return null;
    }
    Matcher shape = SHAPE.matcher(text);
    if (!shape.matches()) {
      return null;
    }
    String body = shape.group(2);
    String withPoint = mark == TextMark.COMMA ? null : ungroup(body, '.');
    String withComma = mark == TextMark.POINT ? null : ungroup(body, ',');
    boolean pointWins = mark == TextMark.UNSTATED && body.indexOf(',') < 0;
    if (withPoint != null && withComma != null && !withPoint.equals(withComma) && !pointWins) {
      throw new BadValueException(
          field,
          text,
          "could be %s or %s; give its source decimal: \".\" for the first or decimal: \",\" for the second"
              .formatted(shape.group(1) + withPoint, shape.group(1) + withComma));
    }
    String digits = withPoint != null ? withPoint : withComma;
    if (digits == null) {
      return null;
    }

    // Checked before parsing, whose time grows with the square of the length.
    String exponent = shape.group(3) == null ? "0" : shape.group(3);
    if (digits.length() > MAX_DIGITS + MAX_EXPONENT + 1 || exponent.length() > 9) {
      throw new BadValueException(field, text, TOO_LARGE);
    }
    BigDecimal number = new BigDecimal(shape.group(1) + digits + "E" + exponent);
    if (!isWithinLimits(number)) {
      throw new BadValueException(field, text, TOO_LARGE);
    }
    return number;
  }

  /** The digits with a decimal point and no grouping, or null if {@code decimalMark} misfits. */
  private static @Nullable String ungroup(String body, char decimalMark) {
    int markAt = body.indexOf(decimalMark);
    String whole = markAt < 0 ? body : body.substring(0, markAt);
    String fraction = markAt < 0 ? "" : body.substring(markAt + 1);
    if (leadingDigits(fraction) < fraction.length() || (whole.isEmpty() && fraction.isEmpty())) {
      return null;
    }
    int lead = leadingDigits(whole);
    if (lead < whole.length()) {
      if (lead == 0 || lead > 3 || whole.charAt(0) == '0' || (whole.length() - lead) % 4 != 0) {
        return null;
      }
      char separator = whole.charAt(lead);
      for (int i = lead; i < whole.length(); i++) {
        boolean fits = (i - lead) % 4 == 0 ? whole.charAt(i) == separator : isDigit(whole, i);
        if (!fits) {
          return null;
        }
      }
      whole = whole.replace(String.valueOf(separator), "");
    }
    return fraction.isEmpty() ? whole : whole + "." + fraction;
  }

  private static int leadingDigits(String text) {
    int count = 0;
    while (count < text.length() && isDigit(text, count)) {
      count++;
    }
    return count;
  }

  private static boolean isDigit(String text, int index) {
    return text.charAt(index) >= '0' && text.charAt(index) <= '9';
  }
}
