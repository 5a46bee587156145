package dev.mullion.column;

import dev.mullion.expr.Expression;
import dev.mullion.row.Decimals;
import dev.mullion.row.Field;
import dev.mullion.row.ValueType;
import dev.mullion.transforms.accumulator.Wire;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A number that is worked out by column: fields and constants, joined by {@code + - *}. */
@FunctionalInterface
public interface ColumnNumber {
  /** A new column, with what {@link Expression#number} gives wherever it is not unsure. */
  DecimalColumn evaluate(ColumnBatch batch);

  /** Null if the expression is of any other kind. */
  static @Nullable ColumnNumber of(Expression expression) {
    ValueType type = expression.type().value();
    if (expression.type().timeReader() != null || !(type.isNumber() || type == ValueType.ANY)) {
      return null;
    }
    return switch (expression.operator().kind()) {
      case FIELD -> field(Field.named(expression.operator().name()));
      case LITERAL -> constant(expression.constantValue());
      case ARITHMETIC -> chain(expression.operator().name(), expression.operands());
      default -> null;
    };
  }

  private static ColumnNumber field(Field field) {
    return batch -> DecimalColumn.of(field, batch);
  }

  private static @Nullable ColumnNumber constant(@Nullable Object value) {
    if (value instanceof BigDecimal number && Decimals.fitsLong(number)) {
      long unscaled = Wire.unscaledLong(number);
      return batch -> DecimalColumn.constant(unscaled, number.scale(), batch.size());
    }
    return null;
  }

  private static @Nullable ColumnNumber chain(String operators, List<Expression> operands) {
    List<ColumnNumber> terms = new ArrayList<>();
    for (Expression operand : operands) {
      ColumnNumber term = of(operand);
      if (term == null || operators.contains("/") || operators.contains("%")) {
        return null;
      }
      terms.add(term);
    }
    return batch -> {
      DecimalColumn result = terms.get(0).evaluate(batch);
      for (int i = 0; i < operators.length(); i++) {
        result.apply(operators.charAt(i), terms.get(i + 1).evaluate(batch));
      }
      return result;
    };
  }
}
