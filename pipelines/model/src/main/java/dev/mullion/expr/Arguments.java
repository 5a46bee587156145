package dev.mullion.expr;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Row;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments of one call of a function, and the ways to read them. */
record Arguments(List<Expression> all, ZoneId zone) implements Serializable {
  int size() {
    return all.size();
  }

  Expression get(int index) {
    return all.get(index);
  }

  @Nullable String string(int index, Row row) {
    return all.get(index).string(row, zone);
  }

  /** An argument that must be written in the job, called {@code what} if it is not. */
  String constant(int index, String what) {
    Expression argument = all.get(index);
    if (argument.isConstant() && argument.constantValue() instanceof String text) {
      return text;
    }
    throw new ExpressionException(what + " must be text in single quotes, not " + argument);
  }

  /** A count or a position. */
  @Nullable Integer whole(int index, Row row) {
    BigDecimal number = all.get(index).number(row);
    try {
      return number == null ? null : number.intValueExact();
    } catch (ArithmeticException e) {
      throw new BadValueException(
          all.get(index).text(), number, "is not a whole number of at most nine digits");
    }
  }
}
