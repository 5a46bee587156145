package dev.mullion.expr;

import static dev.mullion.expr.Operator.Kind.COMPARISON;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** The operators that compare, by the rules of {@link Ordering}. */
record Comparisons(ZoneId zone) {
  /** One of {@code = <> != < <= > >=}. */
  Expression operator(Expression left, String symbol, Expression right) {
    boolean differs = symbol.equals("<>") || symbol.equals("!=");
    boolean ordering = !differs && !symbol.equals("=");
    boolean ifLess = differs || symbol.contains("<");
    boolean ifEqual = !differs && symbol.contains("=");
    boolean ifGreater = differs || symbol.contains(">");
    String name = differs ? "<>" : symbol;
    Operand a = operand(left);
    Operand b = against(a, right, ordering);
    return Expression.of(
        COMPARISON.named(name),
        left + " " + name + " " + right,
        Type.BOOLEAN,
        List.of(left, right),
        row -> {
          Integer order = Ordering.compare(left.evaluate(row), a, right.evaluate(row), b, ordering);
          if (order == null) {
            return null;
          }
          return order == 0 ? ifEqual : (order < 0 ? ifLess : ifGreater);
        });
  }

  Expression between(Expression value, boolean negated, Expression low, Expression high) {
    String name = negated ? "NOT BETWEEN" : "BETWEEN";
    Operand subject = operand(value);
    Operand from = against(subject, low, true);
    Operand to = against(subject, high, true);
    return Expression.of(
        COMPARISON.named(name),
        "%s %s %s AND %s".formatted(value, name, low, high),
        Type.BOOLEAN,
        List.of(value, low, high),
        row -> {
          Object found = value.evaluate(row);
          Integer toLow = Ordering.compare(found, subject, low.evaluate(row), from, true);
          Integer toHigh = Ordering.compare(found, subject, high.evaluate(row), to, true);
          if ((toLow != null && toLow < 0) || (toHigh != null && toHigh > 0)) {
            return negated;
          }
          return (toLow == null || toHigh == null) ? null : !negated;
        });
  }

  Expression in(Expression value, boolean negated, List<Expression> choices) {
    String name = negated ? "NOT IN" : "IN";
    Operand subject = operand(value);
    Operand[] others =
        choices.stream().map(choice -> against(subject, choice, false)).toArray(Operand[]::new);
    List<Expression> operands = new ArrayList<>(choices);
    operands.add(0, value);
    return Expression.of(
        COMPARISON.named(name),
        "%s %s (%s)".formatted(value, name, Functions.listed(choices)),
        Type.BOOLEAN,
        operands,
        row -> {
          Object found = value.evaluate(row);
          boolean unknown = false;
          for (Operand other : others) {
            Integer order = Ordering.compare(found, subject, other.evaluate(row), other, false);
            if (order == null) {
              unknown = true;
            } else if (order == 0) {
              return !negated;
            }
          }
          return unknown ? null : negated;
        });
  }

  Expression isDistinct(Expression left, boolean negated, Expression right) {
    String name = negated ? "IS NOT DISTINCT FROM" : "IS DISTINCT FROM";
    Operand first = operand(left);
    Operand second = against(first, right, false);
    return Expression.of(
        COMPARISON.named(name),
        left + " " + name + " " + right,
        Type.BOOLEAN,
        List.of(left, right),
        row -> {
          Object a = left.evaluate(row);
          Object b = right.evaluate(row);
          boolean same = (a == null && b == null) || Ordering.areEqual(a, first, b, second);
          return same == negated;
        });
  }

  Operand operand(Expression expression) {
    return new Operand(expression, zone);
  }

  /** {@code other} as an operand, unless it can never be compared with {@code subject}. */
  Operand against(Operand subject, Expression other, boolean ordering) {
    Operand operand = operand(other);
    Ordering.check(subject, operand, ordering, zone);
    return operand;
  }
}
