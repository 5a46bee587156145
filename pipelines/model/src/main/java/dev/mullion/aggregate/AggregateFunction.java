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
import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every aggregate. Adding one is a line here and, unless one will do, a {@link State} class.
 * Aggregates of one argument whose states are of one class share a state. Savepoints hold the
 * names.
 */
enum AggregateFunction {
  COUNT(PRESENCE, InputCount::new, of(InputCount.class, InputCount::count)),
  COUNT_DISTINCT(IDENTITY, DistinctValues::new, of(DistinctValues.class, DistinctValues::count)),
  SUM(NUMBER, Sum::new, of(Sum.class, Sum::total)),
  AVG(NUMBER, Sum::new, of(Sum.class, Sum::mean)),
  MIN(ORDERED, Extremes::new, of(Extremes.class, Extremes::min)),
  MAX(ORDERED, Extremes::new, of(Extremes.class, Extremes::max)),
  STDDEV(NUMBER, Spread::new, of(Spread.class, Spread::standardDeviation)),
  FIRST(VALUE, End.First::new, of(End.class, End::value)),
  LAST(VALUE, End.Last::new, of(End.class, End::value)),
  COLLECT(VALUE, Collected::new, of(InOrder.class, InOrder::values)),
  PERCENTILE(NUMBER, Numbers::new, atFraction(Ranked::nearestRank)),
  PERCENTILE_CONT(NUMBER, Numbers::new, atFraction(Ranked::interpolated)),
  MEDIAN(NUMBER, Numbers::new, of(Ranked.class, Ranked::median)),
  APPROX_PERCENTILE(SKETCHED_NUMBER, PercentileSketch::new, atFraction(Ranked::nearestRank)),
  APPROX_COUNT_DISTINCT(
      IDENTITY, DistinctSketch::new, of(DistinctSketch.class, DistinctSketch::count)),
  MIN_BY(RANKED, Best::new, of(Best.class, Best::ofLeast)),
  MAX_BY(RANKED, Best::new, of(Best.class, Best::ofGreatest)),
  LAG(LAGGED, Recent::new, of(Recent.class, Recent::lagged));

  /** Gets the result from a {@link State} or a {@link State.Tally}, and the argument p if any. */
  record Result(boolean takesFraction, BiFunction<Object, BigDecimal, @Nullable Object> from) {}

  final InputKind reading;

  @SuppressWarnings("ImmutableEnumChecker") // A constructor reference has no state.
  private final Supplier<State> emptyState;

  @SuppressWarnings("ImmutableEnumChecker") // Nor has a method reference.
  final Result result;

  AggregateFunction(InputKind reading, Supplier<State> emptyState, Result result) {
    this.reading = reading;
    this.emptyState = emptyState;
    this.result = result;
  }

  private static <S> Result of(Class<S> type, Function<S, @Nullable Object> result) {
    return new Result(false, (state, fraction) -> result.apply(type.cast(state)));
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

  State newState() {
    return emptyState.get();
  }

  boolean keepsValues() {
    return newState() instanceof State.Growing;
  }

  String sqlName() {
    return this == COUNT_DISTINCT ? "count" : name().toLowerCase(Locale.ROOT);
  }
}
