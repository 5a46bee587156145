package dev.mullion.expr;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Decimals;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import dev.mullion.row.Values;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The functions of one row. Adding one is a line here and a method that builds its node. */
final class Functions {
  private static final int MANY = Integer.MAX_VALUE;
  private static final Map<String, Definition> ALL = new TreeMap<>();

  /** The functions whose result is one of their arguments. */
  private static final Set<String> CHOOSING = Set.of("coalesce", "nullif", "greatest", "least");

  static {
    define("coalesce(a, b, ...)", 1, MANY, Type::ofAny, Functions::coalesce);
    define("nullif(a, b)", 2, 2, a -> a.get(0).type(), Functions::nullIf);
    define("greatest(a, b, ...)", 1, MANY, Functions::extremeType, a -> extreme(a, 1));
    define("least(a, b, ...)", 1, MANY, Functions::extremeType, a -> extreme(a, -1));
    define("round(x [, digits])", 1, 2, Type.DECIMAL, Functions::round);
    define("abs(x)", 1, 1, Type.DECIMAL, a -> numeric(a, BigDecimal::abs));
    define("floor(x)", 1, 1, Type.INTEGER, a -> numeric(a, x -> x.setScale(0, RoundingMode.FLOOR)));
    define(
        "ceil(x)", 1, 1, Type.INTEGER, a -> numeric(a, x -> x.setScale(0, RoundingMode.CEILING)));
    define("seconds_between(start, end)", 2, 2, Type.DECIMAL, TimeFunctions::secondsBetween);
    define("lower(text)", 1, 1, Type.TEXT, Functions::lower);
    define("upper(text)", 1, 1, Type.TEXT, Functions::upper);
    define("trim(text [, characters])", 1, 2, Type.TEXT, a -> TextFunctions.trim(a, true, true));
    define("ltrim(text [, characters])", 1, 2, Type.TEXT, a -> TextFunctions.trim(a, true, false));
    define("rtrim(text [, characters])", 1, 2, Type.TEXT, a -> TextFunctions.trim(a, false, true));
    define("length(text)", 1, 1, Type.INTEGER, TextFunctions::length);
    define("substring(text, start [, length])", 2, 3, Type.TEXT, TextFunctions::substring);
    define("replace(text, old, new)", 3, 3, Type.TEXT, TextFunctions::replace);
    define("split(text, separator)", 2, 2, Type.LIST, TextFunctions::split);
    define("regexp_extract(text, 'pattern' [, group])", 2, 3, Type.TEXT, Patterns::extract);
    define("regexp_like(text, 'pattern')", 2, 2, Type.BOOLEAN, Patterns::contains);
    define("regexp_replace(text, 'pattern', replacement)", 3, 3, Type.TEXT, Patterns::replace);
    define("split_part(text, separator, n)", 3, 3, Type.TEXT, TextFunctions::splitPart);
    define("position(part IN text)", 2, 2, Type.INTEGER, TextFunctions::position);
    define("concat(a, b, ...)", 1, MANY, Type.TEXT, TextFunctions::concat);
    define("json_extract(text, '$.a.b')", 2, 2, Type.ANY, JsonPath::extract);

    define("to_timestamp(x [, 'format'])", 1, 2, Type.TIME, TimeFunctions::toTimestamp);
    define("date_trunc('day', time)", 2, 2, Type.TIME, TimeFunctions::truncate);
    define("date_format(time, 'yyyy-MM-dd')", 2, 2, Type.TEXT, TimeFunctions::format);
    TimeFunctions.PARTS.forEach(
        (name, part) ->
            define(name + "(time)", 1, 1, Type.INTEGER, a -> TimeFunctions.part(a, part)));

    define("sign(x)", 1, 1, Type.INTEGER, a -> numeric(a, x -> BigDecimal.valueOf(x.signum())));
    define("power(x, y)", 2, 2, Type.DECIMAL, MathFunctions::power);
    define("distance_km(lat1, lon1, lat2, lon2)", 4, 4, Type.DOUBLE, MathFunctions::distance);
    formula("sqrt(x)", 1, x -> StrictMath.sqrt(x[0]));
    formula("exp(x)", 1, x -> StrictMath.exp(x[0]));
    formula("ln(x)", 1, x -> x[0] > 0 ? StrictMath.log(x[0]) : Double.NaN);
    formula("log10(x)", 1, x -> x[0] > 0 ? StrictMath.log10(x[0]) : Double.NaN);
    formula("sin(x)", 1, x -> StrictMath.sin(x[0]));
    formula("cos(x)", 1, x -> StrictMath.cos(x[0]));
    formula("tan(x)", 1, x -> StrictMath.tan(x[0]));
    formula("cot(x)", 1, x -> x[0] == 0 ? Double.NaN : 1 / StrictMath.tan(x[0]));
    formula("asin(x)", 1, x -> StrictMath.asin(x[0]));
    formula("acos(x)", 1, x -> StrictMath.acos(x[0]));
    formula("atan(x)", 1, x -> StrictMath.atan(x[0]));
    formula("atan2(y, x)", 2, x -> StrictMath.atan2(x[0], x[1]));
    formula("degrees(x)", 1, x -> StrictMath.toDegrees(x[0]));
    formula("radians(x)", 1, x -> StrictMath.toRadians(x[0]));
    formula("pi()", 0, x -> Math.PI);
  }

  private record Definition(
      String usage,
      int least,
      int most,
      Function<List<Expression>, Type> type,
      Function<Arguments, Node> builder) {}

  private interface NumberEdit extends UnaryOperator<BigDecimal>, Serializable {}

  private Functions() {}

  private static void formula(String usage, int count, MathFunctions.Formula formula) {
    define(usage, count, count, Type.DOUBLE, a -> MathFunctions.of(a, formula));
  }

  private static void define(
      String usage, int least, int most, Type type, Function<Arguments, Node> builder) {
    define(usage, least, most, arguments -> type, builder);
  }

  private static void define(
      String usage,
      int least,
      int most,
      Function<List<Expression>, Type> type,
      Function<Arguments, Node> builder) {
    ALL.put(
        usage.substring(0, usage.indexOf('(')), new Definition(usage, least, most, type, builder));
  }

  static Set<String> names() {
    return ALL.keySet();
  }

  /** A call of one of the {@link #names}. */
  static Expression call(String name, List<Expression> arguments, ZoneId zone) {
    Definition function = Objects.requireNonNull(ALL.get(name), name);
    String text = name + "(" + listed(arguments) + ")";
    if (arguments.size() < function.least || arguments.size() > function.most) {
      throw new ExpressionException(
          "%s has the wrong number of arguments; write %s".formatted(text, function.usage));
    }
    Node node = function.builder.apply(new Arguments(arguments, zone));
    return Expression.of(
        Operator.Kind.CALL.named(name), text, function.type.apply(arguments), arguments, node);
  }

  /** {@code list[index]}, counting from 1; null past either end. */
  static Expression item(Expression list, Expression index, ZoneId zone) {
    var arguments = new Arguments(List.of(list.requireList(), index.requireNumber()), zone);
    return Expression.of(
        Operator.Kind.ITEM.named("[]"),
        list + "[" + index + "]",
        list.type().item(),
        arguments.all(),
        row -> {
          List<?> items = list.items(row);
          Integer place = arguments.whole(1, row);
          return place == null || place < 1 || place > items.size() ? null : items.get(place - 1);
        });
  }

  /** {@code lines[1].qty}, which finds its member as {@code order.total} does. */
  static Expression member(Expression object, Token path) {
    if (!object.type().is(ValueType.ANY)) {
      throw object.mistake("an object", "remove " + path.text());
    }
    Layout holder = Layout.of("it");
    Field member = Field.named("it." + path.unquoted());
    return Expression.of(
        Operator.Kind.MEMBER.named(path.unquoted()),
        object + path.text(),
        Type.ANY,
        List.of(object),
        row -> member.get(Row.of(holder, new Object[] {object.evaluate(row)})));
  }

  static String listed(List<Expression> expressions) {
    return expressions.stream().map(Expression::text).collect(Collectors.joining(", "));
  }

  /**
   * Whether any is a number by its own text. A field's type does not count, so that a call gives
   * the same whether or not that type is known.
   */
  private static boolean showsNumber(List<Expression> arguments) {
    return arguments.stream()
        .anyMatch(it -> it.type().value().isNumber() && makesItsValue(it.operator()));
  }

  private static boolean makesItsValue(Operator operator) {
    return switch (operator.kind()) {
      case FIELD, AGGREGATE, CASE -> false;
      case CALL -> !CHOOSING.contains(operator.name());
      default -> true;
    };
  }

  private static Type extremeType(List<Expression> arguments) {
    Type type = Type.ofAny(arguments);
    return showsNumber(arguments) && !type.value().isNumber() ? Type.DECIMAL : type;
  }

  /** Beside a number, {@code NA} and its like are passed over too: {@code coalesce(price, 0)}. */
  private static Node coalesce(Arguments arguments) {
    boolean numeric = showsNumber(arguments.all());
    return row -> {
      for (Expression argument : arguments.all()) {
        Object value = argument.evaluate(row);
        if (value != null && !(numeric && Values.marksMissingNumber(value))) {
          return value;
        }
      }
      return null;
    };
  }

  private static Node nullIf(Arguments arguments) {
    var comparisons = new Comparisons(arguments.zone());
    Operand first = comparisons.operand(arguments.get(0));
    Operand second = comparisons.against(first, arguments.get(1), false);
    return row -> {
      Object value = first.evaluate(row);
      return Ordering.areEqual(value, first, second.evaluate(row), second) ? null : value;
    };
  }

  /** The argument that lies furthest in the direction of {@code sign}, missing ones aside. */
  private static Node extreme(Arguments arguments, int sign) {
    var comparisons = new Comparisons(arguments.zone());
    boolean numeric = showsNumber(arguments.all());
    Operand first = comparisons.operand(arguments.get(0));
    Operand[] operands =
        arguments.all().stream()
            .map(it -> comparisons.against(first, it, true))
            .toArray(Operand[]::new);
    return row -> {
      Object best = null;
      Operand bestSource = first;
      for (Operand operand : operands) {
        Object value = numeric ? operand.expression().number(row) : operand.evaluate(row);
        if (value == null || Values.marksMissingNumber(value)) {
          continue;
        }
        Integer order = Ordering.compare(value, operand, best, bestSource, true);
        if (order == null || order == sign) {
          best = value;
          bestSource = operand;
        }
      }
      return best;
    };
  }

  private static Node numeric(Arguments arguments, NumberEdit edit) {
    Expression argument = arguments.get(0).requireNumber();
    return row -> {
      BigDecimal number = argument.number(row);
      return number == null ? null : edit.apply(number);
    };
  }

  private static Node round(Arguments arguments) {
    arguments.all().forEach(Expression::requireNumber);
    return row -> {
      BigDecimal number = arguments.get(0).number(row);
      Integer digits = arguments.size() > 1 ? arguments.whole(1, row) : Integer.valueOf(0);
      if (number == null || digits == null) {
        return null;
      } else if (digits < -Decimals.MAX_DIGITS || digits > Decimals.MAX_DIGITS) {
        throw new BadValueException(
            arguments.get(1).text(), BigDecimal.valueOf(digits), "is not from -1,000 to 1,000");
      }
      return number.setScale(digits, RoundingMode.HALF_UP).setScale(Math.max(0, digits));
    };
  }

  private static Node lower(Arguments arguments) {
    return TextFunctions.editing(arguments, (text, row) -> text.toLowerCase(Locale.ROOT));
  }

  private static Node upper(Arguments arguments) {
    return TextFunctions.editing(arguments, (text, row) -> text.toUpperCase(Locale.ROOT));
  }
}
