package dev.mullion.jobtest;

import dev.mullion.job.Setting;
import dev.mullion.row.Decimals;
import dev.mullion.row.Values;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives a test file's values the types that they would have as JSON: {@code 007} stays text. */
final class YamlValues {
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d{1,4})?");

  private YamlValues() {}

  static Map<String, @Nullable Object> fieldsOf(Setting mapping) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    mapping.settings().entries().forEach((name, value) -> fields.put(name, of(value)));
    return fields;
  }

  static @Nullable Object of(Setting value) {
    if (value.isMapping()) {
      return fieldsOf(value);
    }
    if (value.isList()) {
      return value.list().stream().<@Nullable Object>map(YamlValues::of).toList();
    }
    if (value.isEmpty()) {
      return null;
    }
    String text = Values.composed(value.text());
    if (value.isQuoted()) {
      return text;
    }
    return switch (text) {
      case "null" -> null;
      case "true", "false" -> Boolean.valueOf(text);
      default -> NUMBER.matcher(text).matches() ? number(value) : text;
    };
  }

  private static BigDecimal number(Setting value) {
    if (!Decimals.isWithinLimits(value.number())) {
      throw value.error(
          value.name() + " is past the limit for a number; put it in quotes to send it as text");
    }
    return value.number();
  }
}
