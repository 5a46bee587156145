package dev.mullion.expr;

import dev.mullion.row.BadValueException;
import dev.mullion.row.ValueType;
import dev.mullion.row.Values;
import dev.mullion.time.TimeReader;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Orders two values of any kinds. Text takes on the kind of the other side. Two texts are equal
 * only if they are the same, but are ordered as numbers or as instants if both spell one.
 */
final class Ordering {
  private Ordering() {}

  static boolean areEqual(@Nullable Object a, Operand left, @Nullable Object b, Operand right) {
    Integer order = compare(a, left, b, right, false);
    return order != null && order == 0;
  }

  /**
   * The sign of {@code a - b}, or null if either is missing.
   *
   * @param ordering false if all that matters is whether the sign is zero
   */
  static @Nullable Integer compare(
      @Nullable Object a, Operand left, @Nullable Object b, Operand right, boolean ordering) {
    if (a == null || b == null) {
      return null;
    } else if (a instanceof Instant || b instanceof Instant) {
      return sign(left.asTime(a), right.asTime(b));
    }
    if (left.type().isTimeField() || right.type().isTimeField()) {
      Instant x = left.type().isTimeField() ? null : left.beside(right, a, ordering);
      Instant y = right.type().isTimeField() ? null : right.beside(left, b, ordering);
      if (x != null || y != null || (left.type().isTimeField() && right.type().isTimeField())) {
        return sign(x != null ? x : left.asTime(a), y != null ? y : right.asTime(b));
      }
    }
    if (a instanceof BigDecimal || b instanceof BigDecimal) {
      return asNumbers(a, left, b, right);
    } else if (Values.isText(a) && Values.isText(b)) {
      if (ordering && !left.type().statedText() && !right.type().statedText()) {
        return asWhatTheySpell(a, left, b, right);
      }
      return sign(a.toString(), b.toString());
    } else if (a instanceof Boolean || b instanceof Boolean) {
      return Boolean.compare(Logic.truth(a, left.text()), Logic.truth(b, right.text()));
    } else if (!ordering) {
      return Values.keyText(a).equals(Values.keyText(b)) ? 0 : 1;
    }
    throw Values.isText(a)
        ? new BadValueException(right.text(), b, "has no order")
        : new BadValueException(left.text(), a, "has no order");
  }

  private static @Nullable Integer asWhatTheySpell(
      Object a, Operand left, Object b, Operand right) {
    if (Values.readsAsNumber(a)
        ? Values.readsAsNumber(b) || isMissingNumber(b, right)
        : isMissingNumber(a, left) && Values.readsAsNumber(b)) {
      return asNumbers(a, left, b, right);
    }
    Instant x = right.maySpellDate() ? left.asDate(a) : null;
    Instant y = x == null ? null : right.asDate(b);
    return x == null || y == null ? sign(a.toString(), b.toString()) : sign(x, y);
  }

  /** By character, NA would be above every number. A job that spells it out means the text. */
  private static boolean isMissingNumber(Object value, Operand side) {
    return Values.marksMissingNumber(value) && !side.expression().isConstant();
  }

  private static @Nullable Integer asNumbers(Object a, Operand left, Object b, Operand right) {
    BigDecimal x = Values.number(a, left.text());
    BigDecimal y = Values.number(b, right.text());
    return x == null || y == null ? null : x.compareTo(y);
  }

  private static <T extends Comparable<T>> int sign(T a, T b) {
    return Integer.signum(a.compareTo(b));
  }

  /** Refuses two operands whose types show that they can never be compared. */
  static void check(Operand left, Operand right, boolean ordering, ZoneId zone) {
    checkAgainst(left, right, ordering, zone);
    checkAgainst(right, left, ordering, zone);
  }

  private static void checkAgainst(Operand known, Operand other, boolean ordering, ZoneId zone) {
    Type type = known.type();
    Expression expression = other.expression();
    if (type.is(ValueType.TIME)) {
      if (other.type().value().isNumber() && !other.type().isTimeField()) {
        throw new ExpressionException(
            "%s is a time and %s is a number, so they cannot be compared; write a time as TIMESTAMP '2024-03-01 09:30', or as to_timestamp(%s, 'epoch_s')"
                .formatted(known.text(), expression, expression));
      }
      Operand.ofTime(expression, zone);
    } else if (type.isTimeField()) {
      expression.tryIfConstant(
          row -> {
            Object value = expression.evaluate(row);
            return value == null ? null : other.beside(known, value, ordering);
          });
    } else if (type.value().isNumber() && !other.type().is(ValueType.TIME)) {
      expression.requireNumber();
    } else if (type.is(ValueType.BOOLEAN)) {
      expression.tryIfConstant(expression::truth);
    } else if (type.is(ValueType.LIST) && ordering) {
      throw new ExpressionException(
          known.text() + " is a list, which has no order; [1] after it gives the first item");
    }
  }

  /** What {@code min} and {@code max} order: a number, an instant, or stated text. */
  static Node key(Expression argument, ZoneId zone) {
    var operand = new Operand(argument, zone);
    Type type = keyType(argument);
    if (type.is(ValueType.TIME)) {
      return operand::time;
    } else if (type.statedText()) {
      return row -> argument.string(row, zone);
    }
    return row -> {
      Object value = argument.evaluate(row);
      return value == null || value instanceof Instant ? value : numberOrTime(value, operand);
    };
  }

  static Type keyType(Expression argument) {
    Type type = argument.type();
    TimeReader reader = type.isTimeField() ? type.timeReader() : null;
    if (type.is(ValueType.TIME) || (reader != null && !reader.numbersAreInOrder())) {
      return Type.TIME;
    } else if (type.statedText() && reader == null) {
      return type;
    } else if (reader == null) {
      argument.requireNumber();
    }
    return type.value().isNumber() ? type : new Type(ValueType.ANY, false, reader);
  }

  private static @Nullable Object numberOrTime(Object value, Operand operand) {
    // A time may be written as an object, as MongoDB's $date is.
    boolean wrappedTime = value instanceof Map && operand.type().isTimeField();
    if (!wrappedTime && !(value instanceof String text && Operand.beginsAsIso(text))) {
      try {
        return Values.number(value, operand.text());
      } catch (BadValueException notANumber) {
        if (!Values.isText(value) || Values.readsAsNumber(value)) {
          throw notANumber;
        }
      }
    }
    Instant time = operand.type().isTimeField() ? operand.asTime(value) : operand.asDate(value);
    if (time == null) {
      throw new BadValueException(
          operand.text(),
          value,
          "is not a number, nor clearly a time; to order it as text, write CAST(%s AS VARCHAR)"
              .formatted(operand.text()));
    }
    return time;
  }
}
