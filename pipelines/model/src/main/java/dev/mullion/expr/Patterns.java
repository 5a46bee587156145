package dev.mullion.expr;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Values;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** LIKE and regular expressions. RE2/J matches in time linear in the text, whatever the pattern. */
final class Patterns {
  private static final int NO_ESCAPE = -1;

  private Patterns() {}

  static Expression like(
      Expression value,
      boolean negated,
      boolean anyCase,
      Expression pattern,
      @Nullable Expression escape,
      ZoneId zone) {
    int escapeCharacter = escape == null ? NO_ESCAPE : escapeCharacter(escape);
    Object constant = pattern.isConstant() ? pattern.constantValue() : null;
    Pattern compiled;
    try {
      compiled =
          constant == null
              ? null
              : translate(Values.text(constant, zone), pattern, escapeCharacter, anyCase);
    } catch (BadValueException e) {
      throw new ExpressionException(e.problem());
    }
    String operator = (negated ? " NOT" : "") + (anyCase ? " ILIKE " : " LIKE ");
    return Expression.of(
        Operator.Kind.LIKE.named(operator.strip()),
        value + operator + pattern + (escape == null ? "" : " ESCAPE " + escape),
        Type.BOOLEAN,
        escape == null ? List.of(value, pattern) : List.of(value, pattern, escape),
        row -> {
          String text = value.string(row, zone);
          String like = pattern.string(row, zone);
          if (text == null || like == null) {
            return null;
          }
          Pattern regex =
              compiled != null ? compiled : translate(like, pattern, escapeCharacter, anyCase);
          return regex.matches(text) != negated;
        });
  }

  /** {@code regexp_extract(text, pattern [, group])}. */
  static Node extract(Arguments arguments) {
    Pattern regex = regex(arguments, "regexp_extract");
    int group = arguments.size() > 2 ? group(arguments.get(2), regex) : 0;
    return TextFunctions.editing(
        arguments,
        (text, row) -> {
          Matcher matcher = regex.matcher(text);
          return matcher.find() ? matcher.group(group) : null;
        });
  }

  /** {@code regexp_like(text, pattern)}: whether any part of the text matches. */
  static Node contains(Arguments arguments) {
    Pattern regex = regex(arguments, "regexp_like");
    return row -> {
      String text = arguments.string(0, row);
      return text == null ? null : regex.matcher(text).find();
    };
  }

  /** {@code regexp_replace(text, pattern, replacement)}, of every match. */
  static Node replace(Arguments arguments) {
    Pattern regex = regex(arguments, "regexp_replace");
    return row -> {
      String text = arguments.string(0, row);
      String replacement = arguments.string(2, row);
      if (text == null || replacement == null) {
        return null;
      }
      var result = new StringBuilder();
      Matcher match = regex.matcher(text);
      int copied = 0;
      int from = 0;
      while (from <= text.length() && match.find(from)) {
        result.append(text, copied, match.start());
        appendReplacement(result, replacement, match, arguments.get(0), text);
        copied = match.end();
        // After an empty match, move on by a whole character: the matcher would split a pair.
        int step = copied < text.length() ? Character.charCount(text.codePointAt(copied)) : 1;
        from = copied > match.start() ? copied : copied + step;
      }
      return result.append(text, copied, text.length()).toString();
    };
  }

  /** SQL dialects write a group as {@code \1} or as {@code $1}, so both are understood. */
  private static void appendReplacement(
      StringBuilder result, String replacement, Matcher match, Expression source, String text) {
    int at = 0;
    while (at < replacement.length()) {
      char c = replacement.charAt(at++);
      char next = at < replacement.length() ? replacement.charAt(at) : ' ';
      int group = next - '0';
      if ((c == '\\' || c == '$') && group >= 0 && group <= Math.min(9, match.groupCount())) {
        result.append(Objects.requireNonNullElse(match.group(group), ""));
        at++;
      } else if (c == '\\' && (next == '\\' || next == '$')) {
        result.append(next);
        at++;
      } else {
        result.append(c);
      }
      TextFunctions.checkLength(result.length(), source, text);
    }
  }

  private static Pattern regex(Arguments arguments, String function) {
    Expression pattern = arguments.get(1);
    String text = arguments.constant(1, "the pattern of " + function);
    RegexLimits.check(text);
    try {
      return Pattern.compile(text);
    } catch (PatternSyntaxException e) {
      throw new ExpressionException(
          "the pattern %s has an error: %s: %s; the syntax is RE2's, without lookaround or backreferences"
              .formatted(pattern, e.getDescription(), e.getPattern()));
    }
  }

  private static int group(Expression group, Pattern regex) {
    for (int i = 0; i <= regex.groupCount(); i++) {
      if (group.text().equals(Integer.toString(i))) {
        return i;
      }
    }
    throw new ExpressionException(
        "the group of regexp_extract must be a number from 0 to %s, the pattern's last, not %s"
            .formatted(regex.groupCount(), group));
  }

  private static int escapeCharacter(Expression escape) {
    if (escape.isConstant()
        && escape.constantValue() instanceof String text
        && text.codePointCount(0, text.length()) == 1) {
      return text.codePointAt(0);
    }
    throw new ExpressionException("ESCAPE takes one character in single quotes, not " + escape);
  }

  private static Pattern translate(String like, Expression source, int escape, boolean anyCase) {
    if (like.length() > RegexLimits.LONGEST) {
      throw new BadValueException(source.text(), like, "is a pattern of over 50,000 characters");
    }
    var regex = new StringBuilder();
    boolean escaped = false;
    for (int c : like.codePoints().toArray()) {
      if (!escaped && c == escape) {
        escaped = true;
      } else if (!escaped && (c == '%' || c == '_')) {
        regex.append(c == '%' ? ".*" : ".");
      } else {
        regex.append(Pattern.quote(Character.toString(c)));
        escaped = false;
      }
    }
    if (escaped) {
      throw new BadValueException(source.text(), like, "ends with its escape character");
    }
    return Pattern.compile(
        regex.toString(), Pattern.DOTALL | (anyCase ? Pattern.CASE_INSENSITIVE : 0));
  }
}
