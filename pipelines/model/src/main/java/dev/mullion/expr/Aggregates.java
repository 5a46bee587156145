package dev.mullion.expr;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The aggregates that an expression may call. */
public interface Aggregates {
  /** Their names, in lower case. */
  Set<String> names();

  /** Whether a field may also stand outside any aggregate, for that of the event being answered. */
  boolean allowsFields();

  /**
   * Takes note of a call, and says where its result will be.
   *
   * @throws ExpressionException if the call's arguments are wrong
   */
  Result add(Call call);

  /** A call's place in the row of results, and its type. */
  record Result(int index, Type type) {}

  /**
   * One use of an aggregate.
   *
   * @param arguments expressions over a row; none for {@code (*)}
   */
  record Call(
      String name, boolean distinct, List<Expression> arguments, @Nullable Expression filter) {
    @Override
    public String toString() {

      return "%s(%s%s)%s"
          .formatted(
              name,
              distinct ? "DISTINCT " : "",
              arguments.isEmpty() ? "*" : Functions.listed(arguments),
              filter == null ? "" : " FILTER (WHERE " + filter + ")");
    }
  }
}
