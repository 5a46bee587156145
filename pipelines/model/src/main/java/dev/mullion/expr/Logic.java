package dev.mullion.expr;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SQL's logic of true, false and null. Operands are read from the left, and only while needed. */
final class Logic {
  private Logic() {}

  /** One {@code WHEN test THEN result}. */
  record Branch(Expression test, Expression result) {}

  static Expression and(List<Expression> operands) {
    return decidedBy(false, " AND ", operands);
  }

  static Expression or(List<Expression> operands) {
    return decidedBy(true, " OR ", operands);
  }

  private static Expression decidedBy(boolean decisive, String word, List<Expression> operands) {
    Expression[] tests =
        operands.stream().map(Expression::requireCondition).toArray(Expression[]::new);
    return Expression.of(
        Operator.Kind.LOGIC.named(word.strip()),
        operands.stream().map(Expression::text).collect(Collectors.joining(word)),
        Type.BOOLEAN,
        operands,
        row -> {
          boolean unknown = false;
          for (Expression test : tests) {
            Boolean truth = test.truth(row);
            if (truth == null) {
              unknown = true;
            } else if (truth == decisive) {
              return decisive;
            }
          }
          return unknown ? null : !decisive;
        });
  }

  static Expression not(Expression operand) {
    operand.requireCondition();
    return Expression.of(
        Operator.Kind.LOGIC.named("NOT"),
        "NOT " + operand,
        Type.BOOLEAN,
        List.of(operand),
        row -> {
          Boolean truth = operand.truth(row);
          return truth == null ? null : !truth;
        });
  }

  static Expression isNull(Expression operand, boolean negated) {
    String name = negated ? "IS NOT NULL" : "IS NULL";
    return Expression.of(
        Operator.Kind.LOGIC.named(name),
        operand + " " + name,
        Type.BOOLEAN,
        List.of(operand),
        row -> (operand.evaluate(row) == null) != negated);
  }

  static Expression is(Expression operand, boolean negated, boolean truth) {
    operand.requireCondition();
    String name = (negated ? "IS NOT " : "IS ") + (truth ? "TRUE" : "FALSE");
    return Expression.of(
        Operator.Kind.LOGIC.named(name),
        operand + " " + name,
        Type.BOOLEAN,
        List.of(operand),
        row -> Boolean.valueOf(truth).equals(operand.truth(row)) != negated);
  }

  /** {@code CASE}. With a subject, each branch's test is a value to compare it with. */
  static Expression choice(
      @Nullable Expression subject,
      List<Branch> branches,
      Expression otherwise,
      Comparisons comparisons) {
    List<Expression> operands = new ArrayList<>();
    var text = new StringBuilder("CASE");
    if (subject != null) {
      operands.add(subject);
      text.append(' ').append(subject);
    }
    for (Branch branch : branches) {
      operands.add(subject == null ? branch.test.requireCondition() : branch.test);
      operands.add(branch.result);
      text.append(" WHEN ").append(branch.test).append(" THEN ").append(branch.result);
    }
    operands.add(otherwise);
    List<Expression> results =
        Stream.concat(branches.stream().map(Branch::result), Stream.of(otherwise)).toList();
    Operand compared = subject == null ? null : comparisons.operand(subject);
    Operand[] tests =
        branches.stream()
            .map(
                branch ->
                    compared == null
                        ? comparisons.operand(branch.test)
                        : comparisons.against(compared, branch.test, false))
            .toArray(Operand[]::new);
    return Expression.of(
        Operator.Kind.CASE.named("CASE"),
        text + " ELSE " + otherwise + " END",
        Type.ofAny(results),
        operands,
        row -> {
          Object value = compared == null ? null : compared.evaluate(row);
          for (int i = 0; i < tests.length; i++) {
            if (compared == null
                ? tests[i].expression().test(row)
                : Ordering.areEqual(value, compared, tests[i].evaluate(row), tests[i])) {
              return results.get(i).evaluate(row);
            }
          }
          return otherwise.evaluate(row);
        });
  }

  /** A CSV file can hold a truth value only as text. */
  static boolean truth(Object value, String field) {
    if (value instanceof Boolean truth) {
      return truth;
    }
    String text = Values.isText(value) ? value.toString().strip() : "";
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return Boolean.parseBoolean(text);
    }
    throw new BadValueException(field, value, "is not true or false");
  }
}
