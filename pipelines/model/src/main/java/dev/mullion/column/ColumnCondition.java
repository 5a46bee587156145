package dev.mullion.column;

import dev.mullion.expr.Expression;
import dev.mullion.expr.Operator;
import dev.mullion.row.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A condition that is worked out by column. Logic and comparisons of numbers are loops over arrays.
 * Any other part is evaluated once for each distinct value of its fields. It belongs to one thread.
 */
@FunctionalInterface
public interface ColumnCondition {
  byte FALSE = 0;
  byte TRUE = 1;
  byte NULL = 2;

  /** Only the row can tell, and it may be rejected. */
  byte UNSURE = 3;

  /** A new array, with one of the four results for each record. */
  byte[] evaluate(ColumnBatch batch);

  /** No condition is one that always holds. */
  static ColumnCondition of(@Nullable Expression condition) {
    if (condition == null) {
      return batch -> {
        byte[] all = new byte[batch.size()];
        Arrays.fill(all, TRUE);
        return all;
      };
    }
    ColumnCondition direct =
        switch (condition.operator().kind()) {
          case LOGIC -> logic(condition.operator().name(), condition.operands());
          case COMPARISON -> comparison(condition.operator().name(), condition.operands());
          default -> null;
        };
    return direct != null ? direct : byDistinctValues(condition);
  }

  /** Whether a field has a value. */
  static ColumnCondition isPresent(Field field) {
    return batch -> {
      int[] cells = batch.cellsOf(field);
      byte[] truths = new byte[cells.length];
      for (int i = 0; i < cells.length; i++) {
        if (cells[i] == ColumnBatch.IN_ROW) {
          truths[i] = UNSURE;
        } else if (cells[i] != ColumnBatch.ABSENT
            && batch.cells.kinds[cells[i]] != BatchCells.NULL) {
          truths[i] = TRUE;
        }
      }
      return truths;
    };
  }

  private static @Nullable ColumnCondition logic(String name, List<Expression> operands) {
    Operator first = operands.get(0).operator();
    ColumnCondition present =
        first.kind() == Operator.Kind.FIELD ? isPresent(Field.named(first.name())) : null;
    return switch (name) {
      case "AND" -> decidedBy(FALSE, operands.stream().map(ColumnCondition::of).toList());
      case "OR" -> decidedBy(TRUE, operands.stream().map(ColumnCondition::of).toList());
      case "NOT" -> not(of(operands.get(0)));
      case "IS NOT NULL" -> present;
      case "IS NULL" -> present == null ? null : not(present);
      default -> null;
    };
  }

  /** As in a row, operands count from the left and only until one decides. */
  private static ColumnCondition decidedBy(byte decisive, List<ColumnCondition> operands) {
    return batch -> {
      byte[] truths = operands.get(0).evaluate(batch);
      for (ColumnCondition operand : operands.subList(1, operands.size())) {
        byte[] next = operand.evaluate(batch);
        for (int i = 0; i < truths.length; i++) {
          if (truths[i] != decisive && truths[i] != UNSURE && next[i] != TRUE - decisive) {
            truths[i] = next[i];
          }
        }
      }
      return truths;
    };
  }

  private static ColumnCondition not(ColumnCondition operand) {
    return batch -> {
      byte[] truths = operand.evaluate(batch);
      for (int i = 0; i < truths.length; i++) {
        truths[i] = truths[i] == TRUE ? FALSE : truths[i] == FALSE ? TRUE : truths[i];
      }
      return truths;
    };
  }

  private static @Nullable ColumnCondition comparison(String name, List<Expression> operands) {
    if (name.equals("BETWEEN") && operands.get(1).isConstant() && operands.get(2).isConstant()) {
      ColumnCondition low = comparison(">=", operands.subList(0, 2));
      ColumnCondition high = comparison("<=", List.of(operands.get(0), operands.get(2)));
      return low == null || high == null ? null : decidedBy(FALSE, List.of(low, high));
    }
    // Two fields may both hold text, which is not equal just because its numbers are.
    if (!Set.of("=", "<>", "<", "<=", ">", ">=").contains(name)
        || operands.stream().allMatch(side -> side.operator().kind() == Operator.Kind.FIELD)) {
      return null;
    }
    ColumnNumber left = ColumnNumber.of(operands.get(0));
    ColumnNumber right = ColumnNumber.of(operands.get(1));
    if (left == null || right == null) {
      return null;
    }
    byte ifLess = name.contains("<") ? TRUE : FALSE;
    byte ifEqual = name.contains("=") ? TRUE : FALSE;
    byte ifGreater = name.contains(">") ? TRUE : FALSE;
    return batch -> left.evaluate(batch).compare(right.evaluate(batch), ifLess, ifEqual, ifGreater);
  }

  private static ColumnCondition byDistinctValues(Expression condition) {
    Dictionary results = new Dictionary(condition.fields(), condition::truth);
    ColumnCondition always = of(null);
    return batch -> {
      byte[] truths = always.evaluate(batch);
      @Nullable Object[] found = results.lookUp(batch, truths);
      for (int i = 0; i < truths.length; i++) {
        if (truths[i] == TRUE) {
          truths[i] = found[i] instanceof Boolean truth ? (truth ? TRUE : FALSE) : NULL;
        }
      }
      return truths;
    };
  }
}
