package dev.mullion.expr;

import dev.mullion.row.BadValueException;
import dev.mullion.row.ValueType;
import dev.mullion.row.Values;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code CAST}, which rejects a row whose value does not fit, and {@code TRY_CAST}. */
final class Casts {
  static final String USAGE =
      "write CAST(x AS type), where the type is VARCHAR, BIGINT, DECIMAL, DOUBLE, BOOLEAN or TIMESTAMP";

  private static final Map<String, ValueType> TYPES =
      Map.ofEntries(
          Map.entry("VARCHAR", ValueType.TEXT),
          Map.entry("TEXT", ValueType.TEXT),
          Map.entry("STRING", ValueType.TEXT),
          Map.entry("BIGINT", ValueType.INTEGER),
          Map.entry("INTEGER", ValueType.INTEGER),
          Map.entry("INT", ValueType.INTEGER),
          Map.entry("DECIMAL", ValueType.DECIMAL),
          Map.entry("NUMERIC", ValueType.DECIMAL),
          Map.entry("DOUBLE", ValueType.DOUBLE),
          Map.entry("DOUBLE PRECISION", ValueType.DOUBLE),
          Map.entry("BOOLEAN", ValueType.BOOLEAN),
          Map.entry("TIMESTAMP", ValueType.TIME));
  private static final Pattern SIZED =
      Pattern.compile("(?:DECIMAL|NUMERIC)\\((\\d{1,3})(?:,(\\d{1,3}))?\\)");
  private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1");
  private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0");

  private interface Conversion extends Serializable {
    @Nullable Object apply(Object value);
  }

  private Casts() {}

  static boolean isType(String word) {
    return TYPES.containsKey(word);
  }

  static Expression cast(Expression operand, String typeName, boolean lenient, ZoneId zone) {
    Matcher sized = SIZED.matcher(typeName);
    ValueType type = sized.matches() ? ValueType.DECIMAL : TYPES.get(typeName);
    if (type == null) {
      throw new ExpressionException(typeName + " is not a type; " + USAGE);
    }
    refuseImpossible(operand, type, typeName);
    Conversion conversion =
        sized.matches() ? toSized(operand.text(), sized) : to(type, operand, zone);
    Operator.Kind kind = lenient ? Operator.Kind.TRY_CAST : Operator.Kind.CAST;
    return Expression.of(
        kind.named(typeName),
        "%s(%s AS %s)".formatted(kind, operand, typeName),
        Type.stated(type),
        List.of(operand),
        row -> {
          Object value = operand.evaluate(row);
          try {
            return value == null ? null : conversion.apply(value);
          } catch (BadValueException misfit) {
            if (lenient) {
              return null;
            }
            throw misfit;
          }
        });
  }

  private static void refuseImpossible(Expression operand, ValueType to, String typeName) {
    ValueType from = operand.type().value();
    boolean impossible =
        switch (from) {
          case LIST -> to != ValueType.TEXT;
          case TIME -> to != ValueType.TEXT && to != ValueType.TIME;
          case BOOLEAN -> to == ValueType.TIME;
          default -> false;
        };
    if (impossible) {
      throw new ExpressionException(
          "%s is %s, which cannot be cast to %s; %s"
              .formatted(
                  operand,
                  from.description(),
                  typeName,
                  from == ValueType.TIME
                      ? "seconds_between(start, end) makes a number of times"
                      : "it can be cast to VARCHAR"));
    }
  }

  private static Conversion to(ValueType type, Expression operand, ZoneId zone) {
    String field = operand.text();
    return switch (type) {
      case TEXT -> value -> Values.isText(value) ? value : Values.text(value, zone);
      case INTEGER -> value -> whole(number(value, field), field);
      case DECIMAL -> value -> number(value, field);
      case DOUBLE ->
          value -> {
            BigDecimal number = number(value, field);
            return number == null
                ? null
                : MathFunctions.decimal(MathFunctions.binary(number, field));
          };
      case BOOLEAN -> value -> truth(value, field);
      case TIME -> new Operand(operand, zone)::asTime;
      case ANY, LIST -> throw new IllegalArgumentException("nothing is cast to " + type);
    };
  }

  private static Conversion toSized(String field, Matcher size) {
    String type = size.group();
    int precision = Integer.parseInt(size.group(1));
    int scale = size.group(2) == null ? 0 : Integer.parseInt(size.group(2));
    if (precision == 0 || scale > precision) {
      throw new ExpressionException(
          type + " has no room for its digits; DECIMAL(10,2) has ten, two of them after the point");
    }
    return value -> {
      BigDecimal number = number(value, field);
      BigDecimal rounded = number == null ? null : number.setScale(scale, RoundingMode.HALF_UP);
      if (rounded != null && rounded.precision() > precision) {
        throw new BadValueException(field, value, "does not fit a " + type);
      }
      return rounded;
    };
  }

  private static @Nullable BigDecimal number(Object value, String field) {
    if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    return Values.number(value, field);
  }

  private static @Nullable BigDecimal whole(@Nullable BigDecimal number, String field) {
    BigDecimal whole = number == null ? null : number.setScale(0, RoundingMode.HALF_UP);
    if (whole != null && whole.unscaledValue().bitLength() >= Long.SIZE) {
      throw new BadValueException(
          field, number, "does not fit a BIGINT; round(x) has no such limit");
    }
    return whole;
  }

  private static boolean truth(Object value, String field) {
    if (value instanceof BigDecimal number) {
      return number.signum() != 0;
    }
    String text = Values.isText(value) ? value.toString().strip().toLowerCase(Locale.ROOT) : "";
    return TRUE.contains(text) || (!FALSE.contains(text) && Logic.truth(value, field));
  }
}
