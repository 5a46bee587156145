package dev.mullion.expr;

import dev.mullion.row.Decimals;
import dev.mullion.row.ValueType;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The arithmetic operators, on exact decimals. */
enum Arithmetic {
  PLUS("+"),
  MINUS("-"),
  TIMES("*"),
  DIVIDE("/"),
  REMAINDER("%");

  private final String symbol;

  Arithmetic(String symbol) {
    this.symbol = symbol;
  }

  static Arithmetic withSymbol(String symbol) {
    for (Arithmetic operator : values()) {
      if (operator.symbol.equals(symbol)) {
        return operator;
      }
    }
    throw new IllegalArgumentException(symbol + " is not arithmetic");
  }

  /** Applies {@code operators} from left to right, between {@code operands}. */
  static Expression chain(List<Expression> operands, List<Arithmetic> operators, ZoneId zone) {
    Arithmetic[] steps = operators.toArray(Arithmetic[]::new);
    var written = new StringBuilder(operands.get(0).text());
    for (int i = 0; i < steps.length; i++) {
      written.append(' ').append(steps[i].symbol).append(' ').append(operands.get(i + 1).text());
    }
    String text = written.toString();
    String symbols = operators.stream().map(step -> step.symbol).collect(Collectors.joining());
    if (operands.stream().anyMatch(Interval::is)) {
      return Interval.shift(text, operands, symbols, zone);
    } else if (operators.isEmpty()) {
      return operands.get(0);
    }
    Expression[] terms =
        operands.stream().map(Expression::requireNumber).toArray(Expression[]::new);
    boolean whole =
        !operators.contains(DIVIDE)
            && operands.stream().allMatch(term -> term.type().is(ValueType.INTEGER));
    return Expression.of(
        Operator.Kind.ARITHMETIC.named(symbols),
        text,
        whole ? Type.INTEGER : Type.DECIMAL,
        operands,
        row -> {
          BigDecimal result = terms[0].number(row);
          for (int i = 0; i < steps.length; i++) {
            // Read even after a null, so that a bad value is reported wherever it stands.
            BigDecimal next = terms[i + 1].number(row);
            result = result == null || next == null ? null : steps[i].apply(result, next, text);
          }
          return result;
        });
  }

  static Expression signed(char sign, Expression operand) {
    operand.requireNumber();
    return Expression.of(
        Operator.Kind.SIGN.named(String.valueOf(sign)),
        sign + operand.text(),
        operand.type().is(ValueType.INTEGER) ? Type.INTEGER : Type.DECIMAL,
        List.of(operand),
        row -> {
          BigDecimal number = operand.number(row);
          return number == null || sign == '+' ? number : number.negate();
        });
  }

  private @Nullable BigDecimal apply(BigDecimal a, BigDecimal b, String text) {
    BigDecimal result =
        switch (this) {
          case PLUS -> a.add(b);
          case MINUS -> a.subtract(b);
          case TIMES -> a.multiply(b);
          case DIVIDE -> b.signum() == 0 ? null : Decimals.divide(a, b);
          case REMAINDER -> b.signum() == 0 ? null : a.remainder(b);
        };
    return result == null ? null : Decimals.checked(result, text);
  }
}
