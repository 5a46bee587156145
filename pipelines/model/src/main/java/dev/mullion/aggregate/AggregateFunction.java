package dev.mullion.aggregate;

import static dev.mullion.aggregate.InputKind.IDENTITY;
import static dev.mullion.aggregate.InputKind.LAGGED;
import static dev.mullion.aggregate.InputKind.NUMBER;
import static dev.mullion.aggregate.InputKind.ORDERED;
import static dev.mullion.aggregate.InputKind.PRESENCE;
import static dev.mullion.aggregate.InputKind.RANKED;
import static dev.mullion.aggregate.InputKind.SKETCHED_NUMBER;
import static dev.mullion.aggregate.InputKind.VALUE;

import dev.mullion.expr.Type;
import dev.mullion.row.ValueType;
import dev.mullion.transforms.accumulator.Best;
import dev.mullion.transforms.accumulator.DistinctSketch;
import dev.mullion.transforms.accumulator.DistinctValues;
import dev.mullion.transforms.accumulator.End;
import dev.mullion.transforms.accumulator.Extremes;
import dev.mullion.transforms.accumulator.InOrder;
import dev.mullion.transforms.accumulator.InputCount;
import dev.mullion.transforms.accumulator.Ranked;
import dev.mullion.transforms.accumulator.Recent;
import dev.mullion.transforms.accumulator.Spread;
import dev.mullion.transforms.accumulator.StateShape;
import dev.mullion.transforms.accumulator.StateShape.Form;
import dev.mullion.transforms.accumulator.Sum;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Every aggregate, on the same states as the library's {@code AggregateFns}. Adding one is a line
 * here and, unless one will do, a state. Aggregates of one argument whose states have one shape
 * share a state. Savepoints hold the names.
 */
enum AggregateFunction {
  COUNT(PRESENCE, Form.COUNT.of(), counted(InputCount.class, InputCount::count)),
  COUNT_DISTINCT(
      IDENTITY, Form.DISTINCT_VALUES.of(), counted(DistinctValues.class, DistinctValues::count)),
  SUM(NUMBER, Form.SUM.of(), of(Sum.class, Sum::total)),
  AVG(NUMBER, Form.SUM.of(), of(Sum.class, Sum::mean)),
  MIN(
      ORDERED,
      Form.EXTREMES.of(RowValueKind.ORDERED),
      of(Extremes.class, it -> MixedValues.unless(it, it.min()))),
  MAX(
      ORDERED,
      Form.EXTREMES.of(RowValueKind.ORDERED),
      of(Extremes.class, it -> MixedValues.unless(it, it.max()))),
  STDDEV(NUMBER, Form.SPREAD.of(), of(Spread.class, Spread::standardDeviation)),
  FIRST(VALUE, Form.FIRST.of(RowValueKind.ANY), of(End.class, End::value)),
  LAST(VALUE, Form.LAST.of(RowValueKind.ANY), of(End.class, End::value)),
  COLLECT(VALUE, Form.COLLECTED.of(RowValueKind.ANY), of(InOrder.class, InOrder::values)),
  PERCENTILE(NUMBER, Form.NUMBERS.of(), atFraction(Ranked::nearestRank)),
  PERCENTILE_CONT(NUMBER, Form.NUMBERS.of(), atFraction(Ranked::interpolated)),
  MEDIAN(NUMBER, Form.NUMBERS.of(), of(Ranked.class, Ranked::median)),
  APPROX_PERCENTILE(SKETCHED_NUMBER, Form.PERCENTILE_SKETCH.of(), atFraction(Ranked::nearestRank)),
  APPROX_COUNT_DISTINCT(
      IDENTITY, Form.DISTINCT_SKETCH.of(), counted(DistinctSketch.class, DistinctSketch::count)),
  MIN_BY(
      RANKED,
      Form.BEST.of(RowValueKind.ANY, RowValueKind.ORDERED),
      of(Best.class, it -> MixedValues.unless(it, it.ofLeast()))),
  MAX_BY(
      RANKED,
      Form.BEST.of(RowValueKind.ANY, RowValueKind.ORDERED),
      of(Best.class, it -> MixedValues.unless(it, it.ofGreatest()))),
  LAG(LAGGED, Form.RECENT.of(RowValueKind.ANY), of(Recent.class, Recent::lagged));

  /** Gets the result from a state or a tally, and the argument p if any. */
  record Result(boolean takesFraction, BiFunction<Object, BigDecimal, @Nullable Object> from) {}

  final InputKind reading;

  @SuppressWarnings("ImmutableEnumChecker") // Its lists cannot be changed.
  final StateShape shape;

  @SuppressWarnings("ImmutableEnumChecker") // A method reference has no state.
  final Result result;

  AggregateFunction(InputKind reading, StateShape shape, Result result) {
    this.reading = reading;
    this.shape = shape;
    this.result = result;
  }

  private static <S> Result of(Class<S> type, Function<S, @Nullable Object> result) {
    return new Result(false, (state, fraction) -> result.apply(type.cast(state)));
  }

  private static <S> Result counted(Class<S> type, ToLongFunction<S> count) {
    return of(type, state -> BigDecimal.valueOf(count.applyAsLong(state)));
  }

  private static Result atFraction(BiFunction<Ranked, BigDecimal, @Nullable Object> result) {
    return new Result(true, (state, fraction) -> result.apply((Ranked) state, fraction));
  }

  /** The type of its result, given that of what it reads. */
  Type typeOver(Type input) {
    return switch (this) {
      case COUNT, COUNT_DISTINCT, APPROX_COUNT_DISTINCT -> Type.INTEGER;
      case MIN, MAX, FIRST, LAST, MIN_BY, MAX_BY, LAG -> input;
      case COLLECT -> input.list();
      case SUM -> input.value() == ValueType.INTEGER ? Type.INTEGER : Type.DECIMAL;
      case AVG, STDDEV, PERCENTILE, PERCENTILE_CONT, MEDIAN, APPROX_PERCENTILE -> Type.DECIMAL;
    };
  }

  boolean keepsValues() {
    return shape.grows();
  }

  String sqlName() {
    return this == COUNT_DISTINCT ? "count" : name().toLowerCase(Locale.ROOT);
  }
}
