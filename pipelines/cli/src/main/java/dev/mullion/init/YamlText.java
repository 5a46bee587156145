package dev.mullion.init;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes values for a job file, so that whatever they hold stays text. */
final class YamlText {
  private static final Pattern PLAIN =
      Pattern.compile("(?!(?i:null|true|false)$)[\\w/]([\\w./()*-]*[\\w)])?");
  private static final Pattern BARE_NAME =
      Pattern.compile("(?i)(?!(not|null|true|false|case|distinct|all|interval)$)[a-z_]\\w*");

  /** A setting as the user typed it, in which a parameter, a list or a mapping is meant as one. */
  record Typed(String text) {}

  private YamlText() {}

  /** Text, a number, a flag, a list or a mapping, on one line. */
  static String of(Object value) {
    if (value instanceof Typed typed) {
      boolean isCollection = typed.text.matches("\\[.*]|\\{.*}");
      return isCollection ? typed.text : scalar(typed.text);
    } else if (value instanceof List<?> items) {
      return items.stream().map(YamlText::of).collect(joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> entries) {
      return entries.entrySet().stream()
          .map(entry -> scalar(entry.getKey().toString()) + ": " + of(entry.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    return value instanceof String text ? scalar(text.replace("${", "$${")) : value.toString();
  }

  /** A field's name as an expression spells it. */
  static String inExpression(String field) {
    return BARE_NAME.matcher(field).matches() ? field : '"' + field.replace("\"", "\"\"") + '"';
  }

  /** Text in which parameters are not looked for, as in a key. */
  static String scalar(String text) {
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    if (text.codePoints().allMatch(YamlText::isVisible)) {
      return "'" + text.replace("'", "''") + "'";
    }
    return text.codePoints()
        .mapToObj(c -> isVisible(c) && c != '"' && c != '\\' ? Character.toString(c) : escaped(c))
        .collect(joining("", "\"", "\""));
  }

  private static String escaped(int c) {
    return Character.isBmpCodePoint(c) ? "\\u%04x".formatted(c) : "\\U%08x".formatted(c);
  }

  private static boolean isVisible(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.UNASSIGNED,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          false;
      default -> true;
    };
  }
}
