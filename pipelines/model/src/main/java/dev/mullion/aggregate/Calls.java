package dev.mullion.aggregate;

import dev.mullion.expr.Aggregates;
import dev.mullion.expr.Expression;
import dev.mullion.expr.ExpressionException;
import dev.mullion.expr.FieldTypes;
import dev.mullion.expr.Type;
import dev.mullion.row.Row;
import dev.mullion.transforms.accumulator.Recent;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks and gathers the aggregates that a compute calls. Nothing is done twice: calls share an
 * input if they read the same, and a state if they remember the same.
 */
final class Calls implements Aggregates {
  final List<Input> inputs = new ArrayList<>();
  final List<Slot> slots = new ArrayList<>();
  final List<Output> outputs = new ArrayList<>();
  private final ZoneId zone;
  private final Scope scope;

  Calls(ZoneId zone, Scope scope) {
    this.scope = scope;
    this.zone = zone;
  }

  /** A value to take from each row. {@code count(*)} has no argument, and few have a second. */
  record Input(
      InputKind reading,
      @Nullable Expression argument,
      @Nullable Expression second,
      @Nullable Expression filter)
      implements Serializable {
    @Nullable Object read(Row row) {
      if (filter != null && !filter.test(row)) {
        return null;
      }
      return argument == null ? InputKind.PRESENT : reading.read(argument, second, row);
    }

    /** Savepoints hold inputs, among which max(x) and sum(x) have one between them. */
    private String description() {
      return (reading == InputKind.ORDERED ? InputKind.NUMBER : reading)
          + " "
          + (argument == null ? "*" : argument)
          + (second == null ? "" : ", " + second)
          + (filter == null ? "" : " WHERE " + filter);
    }
  }

  /**
   * A state of the shape that {@code function} has, fed by the numbered input.
   *
   * @param lag how many events it looks back, if it is a lag's
   */
  record Slot(AggregateFunction function, int input, @Nullable BigDecimal lag)
      implements Serializable {}

  /** A result to take from the numbered slot. {@code fraction} is zero unless the call has one. */
  record Output(String text, AggregateFunction function, int slot, BigDecimal fraction)
      implements Serializable {}

  @Override
  public Set<String> names() {
    return Arrays.stream(AggregateFunction.values())
        .map(AggregateFunction::sqlName)
        .collect(Collectors.toSet());
  }

  @Override
  public boolean allowsFields() {
    return scope != Scope.GROUP;
  }

  @Override
  public Result add(Call call) {
    AggregateFunction function = functionOf(call);
    requireInScope(function, call);
    Expression argument = call.arguments().isEmpty() ? null : call.arguments().get(0);
    if (argument != null && function.reading.isNumeric()) {
      argument.requireNumber();
    } else if (argument != null && function.reading == InputKind.ORDERED) {
      argument = argument.ordered(zone);
    }
    BigDecimal fraction = function.result.takesFraction() ? fractionOf(call) : BigDecimal.ZERO;

    var wanted = new Input(function.reading, argument, secondOf(function, call), call.filter());
    int input = findOrAdd(inputs, wanted, it -> it.description().equals(wanted.description()));
    if (wanted.reading == InputKind.NUMBER) {
      inputs.set(input, wanted);
    }
    int slot =
        findOrAdd(
            slots,
            new Slot(function, input, lagOf(wanted)),
            it -> it.input == input && it.function.shape.equals(function.shape));
    var output = new Output(call.toString(), function, slot, fraction);
    return new Result(
        findOrAdd(outputs, output, output::equals),
        function.typeOver(argument == null ? Type.ANY : argument.type()));
  }

  private static @Nullable BigDecimal lagOf(Input input) {
    return input.reading == InputKind.LAGGED && input.second != null
        ? (BigDecimal) input.second.constantValue()
        : null;
  }

  private void requireInScope(AggregateFunction function, Call call) {
    if (function != AggregateFunction.LAG) {
      if (scope == Scope.DEFINITION) {
        throw new ExpressionException(
            call + " is an aggregate, and a definition may use only the event's fields and lag");
      }
    } else if (scope != Scope.SEQUENCE && scope != Scope.DEFINITION) {
      throw new ExpressionException(
          call
              + " needs each key's events in event order; use it in a running step that does not have emit: immediate");
    } else if (call.filter() != null) {
      throw new ExpressionException(
          "lag takes no FILTER; choose the events with the step's where, or write lag(CASE WHEN ...)");
    }
  }

  private @Nullable Expression secondOf(AggregateFunction function, Call call) {
    if (function.reading == InputKind.RANKED) {
      return call.arguments().get(1).ordered(zone);
    } else if (function.reading != InputKind.LAGGED) {
      return null;
    }
    Expression events =
        call.arguments().size() == 2
            ? call.arguments().get(1)
            : Expression.compile("1", zone, FieldTypes.UNKNOWN);
    if (events.isConstant()
        && events.constantValue() instanceof BigDecimal count
        && count.scale() <= 0
        && count.signum() > 0
        && count.compareTo(BigDecimal.valueOf(Recent.MAX_LAG)) <= 0) {
      return events;
    }
    throw new ExpressionException(
        "the second argument of lag must be a whole number from 1 to %d, not %s"
            .formatted(Recent.MAX_LAG, events));
  }

  private static <T> int findOrAdd(List<T> items, T item, Predicate<T> willDo) {
    for (int i = 0; i < items.size(); i++) {
      if (willDo.test(items.get(i))) {
        return i;
      }
    }
    items.add(item);
    return items.size() - 1;
  }

  private static AggregateFunction functionOf(Call call) {
    var function = AggregateFunction.valueOf(call.name().toUpperCase(Locale.ROOT));
    if (call.distinct()) {
      if (function != AggregateFunction.COUNT) {
        throw new ExpressionException(
            call + " is not supported; only count takes DISTINCT, and a dedupe step drops repeats");
      }
      function = AggregateFunction.COUNT_DISTINCT;
    }
    String second =
        function.result.takesFraction()
            ? ", 0.95"
            : function.reading == InputKind.RANKED ? ", y" : "";
    int given = call.arguments().size();
    boolean fits =
        given == (second.isEmpty() ? 1 : 2)
            || (function == AggregateFunction.COUNT && given == 0)
            || (function == AggregateFunction.LAG && given == 2);
    if (!fits) {
      throw new ExpressionException(
          "%s has the wrong arguments; write %s(%s%s)"
              .formatted(call, call.name(), call.distinct() ? "DISTINCT x" : "x", second));
    }
    return function;
  }

  private static BigDecimal fractionOf(Call call) {
    Expression p = call.arguments().get(1);
    if (p.isConstant()
        && p.constantValue() instanceof BigDecimal fraction
        && fraction.signum() >= 0
        && fraction.compareTo(BigDecimal.ONE) <= 0) {
      return fraction;
    }
    throw new ExpressionException(
        "the second argument of %s must be a number from 0 to 1, not %s; the 95th percentile is 0.95"
            .formatted(call.name(), p));
  }
}
