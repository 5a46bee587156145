package dev.mullion.row;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.Normalizer;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The rules for what a {@link Row} holds: null, {@link String}, {@link MarkedText}, {@link
 * BigDecimal}, {@link Boolean}, {@link Instant}, and lists and string-keyed maps of these. None of
 * them is ever changed.
 */
public final class Values {
  public static final int MAX_NESTING = 200;

  private static final int SHOWN_CHARACTERS = 80;

  private Values() {}

  public static boolean isText(@Nullable Object value) {
    return value instanceof String || value instanceof MarkedText;
  }

  /** Whether the value is text that is spelled as a number. */
  public static boolean readsAsNumber(Object value) {
    return value instanceof MarkedText marked
        ? Decimals.isNumber(marked.text(), marked.mark())
        : value instanceof String text && Decimals.isNumber(text, TextMark.UNSTATED);
  }

  /** Whether the value is text such as {@code NA}, which is null where a number is needed. */
  public static boolean marksMissingNumber(Object value) {
    return value instanceof String text && Decimals.marksMissing(text);
  }

  /**
   * The value where a number is needed, or null if it is missing.
   *
   * @param field what to call the value in an error
   * @throws BadValueException if it is not a number
   */
  public static @Nullable BigDecimal number(@Nullable Object value, String field) {
    if (value instanceof String text) {
      return Decimals.parse(text, TextMark.UNSTATED, field);
    } else if (value instanceof BigDecimal number) {
      return number;
    } else if (value instanceof MarkedText marked) {
      return Decimals.parse(marked.text(), marked.mark(), field);
    } else if (value == null) {
      return null;
    }
    throw new BadValueException(field, value, "is not a number");
  }

  /** The value as text: numbers as plain decimals, times as ISO 8601, lists and maps as JSON. */
  public static String text(Object value, ZoneId zone) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof Instant time) {
      return TimeText.of(time, zone);
    } else if (value instanceof MarkedText || value instanceof Boolean) {
      return value.toString();
    }
    return Json.text(value, zone);
  }

  /** Text from a job or a test in the form that sources give theirs: Unicode's NFC. */
  public static String composed(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  /** The text by which keys compare. */
  public static String keyText(Object value) {
    return text(value, ZoneOffset.UTC);
  }

  /** The value for a message: as JSON, so on one line, and cut short. */
  public static String describe(@Nullable Object value) {
    if (value instanceof BigDecimal number && !Decimals.isWithinLimits(number)) {
      return "about " + number.round(MathContext.DECIMAL32);
    }
    return shorten(Json.text(value, ZoneOffset.UTC), SHOWN_CHARACTERS);
  }

  /** The text, or its first {@code characters} and three dots. */
  public static String shorten(String text, int characters) {
    return text.codePointCount(0, text.length()) <= characters
        ? text
        : text.substring(0, text.offsetByCodePoints(0, characters)) + "...";
  }
}
