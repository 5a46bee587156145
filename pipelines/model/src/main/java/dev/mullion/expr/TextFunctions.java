package dev.mullion.expr;

import dev.mullion.row.BadValueException;
import dev.mullion.row.MarkedText;
import dev.mullion.row.Row;
import dev.mullion.row.TextMark;
import dev.mullion.row.Values;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Functions of text. Positions count characters, not UTF-16 units, and start at 1. */
final class TextFunctions {
  private static final int MAX_LENGTH = 16 << 20;

  private TextFunctions() {}

  /** Makes new text from a function's first argument. */
  @FunctionalInterface
  interface Edit extends Serializable {
    @Nullable String apply(String text, Row row);
  }

  /** The result keeps the argument's decimal mark, so {@code trim(price)} reads as price does. */
  static Node editing(Arguments arguments, Edit edit) {
    return row -> {
      Object value = arguments.get(0).evaluate(row);
      String edited = value == null ? null : edit.apply(Values.text(value, arguments.zone()), row);
      return edited == null ? null : markOf(value).text(edited);
    };
  }

  static Expression concatenation(List<Expression> parts, ZoneId zone) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    return Expression.of(
        Operator.Kind.CONCATENATION.named("||"),
        parts.stream().map(Expression::text).collect(Collectors.joining(" || ")),
        Type.TEXT,
        parts,
        joining(List.copyOf(parts), zone, false));
  }

  /** {@code concat}, which unlike {@code ||} passes over nulls. */
  static Node concat(Arguments arguments) {
    return joining(arguments.all(), arguments.zone(), true);
  }

  private static Node joining(List<Expression> parts, ZoneId zone, boolean skipsNulls) {
    return row -> {
      var joined = new StringBuilder();
      for (Expression part : parts) {
        String text = part.string(row, zone);
        if (text != null) {
          checkLength((long) joined.length() + text.length(), part, text);
          joined.append(text);
        } else if (!skipsNulls) {
          return null;
        }
      }
      return joined.toString();
    };
  }

  /** {@code position(part IN text)}; 0 if it is not there. */
  static Node position(Arguments arguments) {
    return row -> {
      String part = arguments.string(0, row);
      String text = arguments.string(1, row);
      if (part == null || text == null) {
        return null;
      }
      int index = text.indexOf(part);
      return BigDecimal.valueOf(index < 0 ? 0 : text.codePointCount(0, index) + 1L);
    };
  }

  /** As in PostgreSQL, a negative place counts from the end, and one past either end is empty. */
  static Node splitPart(Arguments arguments) {
    Expression number = arguments.get(2).requireNumber();
    number.tryIfConstant(row -> place(arguments, row));
    return editing(
        arguments,
        (text, row) -> {
          String separator = arguments.string(1, row);
          Integer place = place(arguments, row);
          if (separator == null || place == null) {
            return null;
          }
          List<String> parts = parts(text, separator);
          int index = place > 0 ? place - 1 : parts.size() + place;
          return index >= 0 && index < parts.size() ? parts.get(index) : "";
        });
  }

  private static @Nullable Integer place(Arguments arguments, Row row) {
    Integer place = arguments.whole(2, row);
    if (place != null && place == 0) {
      throw new BadValueException(
          arguments.get(2).text(),
          BigDecimal.ZERO,
          "names no part: the first is 1, and the last -1");
    }
    return place;
  }

  static Node length(Arguments arguments) {
    return row -> {
      Object value = arguments.get(0).evaluate(row);
      if (value == null) {
        return null;
      } else if (value instanceof List<?> items) {
        return BigDecimal.valueOf(items.size());
      }
      String text = Values.text(value, arguments.zone());
      return BigDecimal.valueOf(text.codePointCount(0, text.length()));
    };
  }

  static Node trim(Arguments arguments, boolean leading, boolean trailing) {
    return editing(
        arguments,
        (text, row) -> {
          IntPredicate unwanted = c -> Character.isWhitespace(c) || Character.isSpaceChar(c);
          if (arguments.size() > 1) {
            String characters = arguments.string(1, row);
            if (characters == null) {
              return null;
            }
            unwanted = c -> characters.indexOf(c) >= 0;
          }
          int start = 0;
          int end = text.length();
          while (leading && start < end && unwanted.test(text.codePointAt(start))) {
            start = text.offsetByCodePoints(start, 1);
          }
          while (trailing && start < end && unwanted.test(text.codePointBefore(end))) {
            end = text.offsetByCodePoints(end, -1);
          }
          return text.substring(start, end);
        });
  }

  /** As in standard SQL, positions before the first count towards the length and hold nothing. */
  static Node substring(Arguments arguments) {
    arguments.all().subList(1, arguments.size()).forEach(Expression::requireNumber);
    return editing(
        arguments,
        (text, row) -> {
          Integer start = arguments.whole(1, row);
          Integer length = arguments.size() > 2 ? arguments.whole(2, row) : null;
          if (start == null || (length == null && arguments.size() > 2)) {
            return null;
          } else if (length != null && length < 0) {
            throw new BadValueException(
                arguments.get(2).text(), BigDecimal.valueOf(length), "is a negative length");
          }
          int characters = text.codePointCount(0, text.length());
          long from = Math.max(0, start - 1L);
          long to = length == null ? characters : Math.min(characters, start - 1L + length);
          return from >= to
              ? ""
              : text.substring(
                  text.offsetByCodePoints(0, (int) from), text.offsetByCodePoints(0, (int) to));
        });
  }

  /** The result is plain text, since replacing marks is a way to respell a number. */
  static Node replace(Arguments arguments) {
    return row -> {
      String text = arguments.string(0, row);
      String old = arguments.string(1, row);
      String replacement = arguments.string(2, row);
      if (text == null || old == null || replacement == null) {
        return null;
      } else if (old.isEmpty()) {
        return text;
      }
      long growth =
          (long) (replacement.length() - old.length()) * StringUtils.countMatches(text, old);
      checkLength(text.length() + growth, arguments.get(0), text);
      return text.replace(old, replacement);
    };
  }

  static Node split(Arguments arguments) {
    return row -> {
      Object value = arguments.get(0).evaluate(row);
      String separator = arguments.string(1, row);
      if (value == null || separator == null) {
        return null;
      }
      TextMark mark = markOf(value);
      List<String> parts = parts(Values.text(value, arguments.zone()), separator);
      return mark == TextMark.UNSTATED ? parts : parts.stream().map(mark::text).toList();
    };
  }

  /** The text between separators, empty parts included; with no separator, each character. */
  private static List<String> parts(String text, String separator) {
    if (separator.isEmpty()) {
      return text.codePoints().mapToObj(Character::toString).toList();
    }
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int end = text.indexOf(separator); end >= 0; end = text.indexOf(separator, start)) {
      parts.add(text.substring(start, end));
      start = end + separator.length();
    }
    parts.add(text.substring(start));
    return parts;
  }

  private static TextMark markOf(@Nullable Object value) {
    return value instanceof MarkedText marked ? marked.mark() : TextMark.UNSTATED;
  }

  static void checkLength(long length, Expression source, String text) {
    if (length > MAX_LENGTH) {
      throw new BadValueException(source.text(), text, "would make text of over 16 MiB");
    }
  }
}
