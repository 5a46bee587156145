package dev.mullion.transforms.combine;

import dev.mullion.transforms.accumulator.Adapted;
import dev.mullion.transforms.accumulator.AggregateState;
import dev.mullion.transforms.accumulator.Best;
import dev.mullion.transforms.accumulator.DistinctSketch;
import dev.mullion.transforms.accumulator.DistinctValues;
import dev.mullion.transforms.accumulator.End;
import dev.mullion.transforms.accumulator.Extremes;
import dev.mullion.transforms.accumulator.InOrder;
import dev.mullion.transforms.accumulator.InputCount;
import dev.mullion.transforms.accumulator.Ranked;
import dev.mullion.transforms.accumulator.Spread;
import dev.mullion.transforms.accumulator.StateGroup;
import dev.mullion.transforms.accumulator.StateShape;
import dev.mullion.transforms.accumulator.StateShape.Form;
import dev.mullion.transforms.accumulator.Sum;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.beam.sdk.coders.BigDecimalCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * The aggregates of job files, for Mullion's operations and for Beam's own {@code Combine}.
 *
 * <pre>{@code
 * payments.apply(Aggregate.fixed(standardHours(1)).perKey(percentile(0.95).of(Payment::cents)));
 * }</pre>
 *
 * <p><b>Missing values.</b> Null and NaN are skipped. Where no value is left, a count is 0 and any
 * other result is null.
 *
 * <p><b>Numbers</b> of every Java type are taken as exact decimals, a double as the one that it
 * prints as. Nothing overflows, and no order of adding gives another sum. An infinite number, or
 * one with over 1,000 digits or an exponent beyond 1,000, throws {@code IllegalArgumentException}.
 *
 * <p><b>Order.</b> {@link #first}, {@link #last}, {@link #collect}, {@link #minBy} and {@link
 * #maxBy} go by event order, which each of Mullion's operations tells them. Beam's {@code Combine}
 * cannot, so there they need {@link AggregateFn#withTimestamps}.
 *
 * <p><b>Cost.</b> {@link #countDistinct}, {@link #collect} and the exact percentiles keep their
 * values. The others have an accumulator of bounded size.
 */
public final class AggregateFns {
  private AggregateFns() {}

  /** The number of values. */
  public static <T> AggregateFn<T, Long> count() {
    return counting(
        "count", Form.COUNT, skippingNaN(AggregateState::add), it -> ((InputCount) it).count());
  }

  /** The number of distinct values, whose coder must be deterministic. */
  public static <T> AggregateFn<T, Long> countDistinct(Coder<T> coder) {
    return distinct(
        "countDistinct", Form.DISTINCT_VALUES, coder, it -> ((DistinctValues) it).count());
  }

  /** An estimate of {@link #countDistinct} in at most 4 KiB, with a standard error of 1.2%. */
  public static <T> AggregateFn<T, Long> approxCountDistinct(Coder<T> coder) {
    return distinct(
        "approxCountDistinct", Form.DISTINCT_SKETCH, coder, it -> ((DistinctSketch) it).count());
  }

  /** The exact sum, with as many decimal places as the value that has the most. */
  public static <N extends Number> AggregateFn<N, BigDecimal> sum() {
    return numeric("sum", Form.SUM, it -> ((Sum) it).total());
  }

  /** The exact sum over the count, to 16 digits or to two more than the sum has. */
  public static <N extends Number> AggregateFn<N, BigDecimal> mean() {
    return numeric("mean", Form.SUM, it -> ((Sum) it).mean());
  }

  /** The standard deviation of a sample, to 16 digits; null for fewer than two values. */
  public static <N extends Number> AggregateFn<N, BigDecimal> stddev() {
    return numeric("stddev", Form.SPREAD, it -> ((Spread) it).standardDeviation());
  }

  /** The middle value, or the mean of the middle two. */
  public static <N extends Number> AggregateFn<N, BigDecimal> median() {
    return numeric("median", Form.NUMBERS, it -> ((Ranked) it).median());
  }

  /** The least value with at least {@code fraction} of all at or below it. */
  public static <N extends Number> AggregateFn<N, BigDecimal> percentile(double fraction) {
    BigDecimal p = checked(fraction);
    return numeric("percentile(" + p + ")", Form.NUMBERS, it -> ((Ranked) it).nearestRank(p));
  }

  /** The percentile that is interpolated between two values, as SQL's {@code percentile_cont}. */
  public static <N extends Number> AggregateFn<N, BigDecimal> percentileCont(double fraction) {
    BigDecimal p = checked(fraction);
    return numeric("percentileCont(" + p + ")", Form.NUMBERS, it -> ((Ranked) it).interpolated(p));
  }

  /** Within 1% of {@link #percentile}, for numbers whose exponent is from -100 to 100. */
  public static <N extends Number> AggregateFn<N, BigDecimal> approxPercentile(double fraction) {
    BigDecimal p = checked(fraction);
    return numeric(
        "approxPercentile(" + p + ")", Form.PERCENTILE_SKETCH, it -> ((Ranked) it).nearestRank(p));
  }

  /** The least value. */
  public static <T extends Comparable<? super T>> AggregateFn<T, T> min(Coder<T> coder) {
    return extreme("min", CodedValues.inNaturalOrder(coder), Extremes::min);
  }

  /** The greatest value. */
  public static <T extends Comparable<? super T>> AggregateFn<T, T> max(Coder<T> coder) {
    return extreme("max", CodedValues.inNaturalOrder(coder), Extremes::max);
  }

  /** The first value in event order. */
  public static <T> AggregateFn<T, T> first(Coder<T> coder) {
    return end("first", Form.FIRST, CodedValues.of(coder));
  }

  /** The last value in event order. */
  public static <T> AggregateFn<T, T> last(Coder<T> coder) {
    return end("last", Form.LAST, CodedValues.of(coder));
  }

  /** Every value, in event order. */
  public static <T> AggregateFn<T, List<T>> collect(Coder<T> coder) {
    CodedValues<List<T>> lists = CodedValues.of(ListCoder.of(coder));
    return AggregateFn.create(
        "collect",
        Form.COLLECTED.of(CodedValues.of(coder)),
        taking(coder, AggregateState::add),
        new ResultReader<>(it -> lists.cast(((InOrder) it).values()), lists.coder()),
        true);
  }

  /**
   * The value of the input with the least rank; of several, the first in event order. An input that
   * lacks its value or its rank is skipped.
   */
  public static <T, V, R extends Comparable<? super R>> AggregateFn<T, V> minBy(
      SerializableFunction<T, V> valueOf,
      Coder<V> valueCoder,
      SerializableFunction<T, R> rankOf,
      Coder<R> rankCoder) {
    return best("minBy", ranking(valueOf, rankOf), valueCoder, rankCoder, Best::ofLeast);
  }

  /** As {@link #minBy}, for the greatest rank. */
  public static <T, V, R extends Comparable<? super R>> AggregateFn<T, V> maxBy(
      SerializableFunction<T, V> valueOf,
      Coder<V> valueCoder,
      SerializableFunction<T, R> rankOf,
      Coder<R> rankCoder) {
    return best("maxBy", ranking(valueOf, rankOf), valueCoder, rankCoder, Best::ofGreatest);
  }

  /**
   * Several aggregates in one pass, with their results in the same order. Use this and not Beam's
   * {@code CombineFns.compose}, which hides from Mullion what each needs of event order and which
   * values it keeps.
   */
  public static <T> AggregateFn<T, List<@Nullable Object>> together(
      List<? extends AggregateFn<T, ?>> aggregates) {
    List<AggregateFn<T, ?>> parts = List.copyOf(aggregates);
    InputReader<T> toEach =
        (group, input, place) -> {
          AggregateState[] states = ((StateGroup) group).states;
          for (int i = 0; i < states.length; i++) {
            parts.get(i).feed.add(states[i], input, place);
          }
        };
    SerializableFunction<Object, List<@Nullable Object>> results =
        group -> {
          Object[] members = StateGroup.membersOf(group);
          @Nullable Object[] values = new Object[members.length];
          Arrays.setAll(values, i -> parts.get(i).result.from().apply(members[i]));
          return Arrays.asList(values);
        };
    return AggregateFn.create(
        parts.stream().map(part -> part.name).collect(Collectors.joining(", ", "[", "]")),
        StateShape.groupOf(parts.stream().map(part -> part.shape).toList()),
        toEach,
        new ResultReader<>(
            results,
            new ResultListCoder(parts.stream().<Coder<?>>map(AggregateFn::outputCoder).toList())),
        parts.stream().anyMatch(AggregateFn::needsEventOrder));
  }

  /**
   * Any other function as an aggregate, so that it can be one of several {@link #together}. It gets
   * no nulls, and no event order.
   */
  public static <I, A, O> AggregateFn<I, O> adapting(
      CombineFn<I, A, O> fn, Coder<A> accumulatorCoder, Coder<O> outputCoder) {
    Adapted.UserFn<I, A, O> user = new Adapted.UserFn<>(fn, accumulatorCoder);
    InputReader<I> feed = AggregateState::add;
    return AggregateFn.create(
        fn.getClass().getSimpleName(),
        StateShape.adapting(user),
        feed,
        new ResultReader<>(user::resultOf, outputCoder),
        false);
  }

  private static <T> AggregateFn<T, Long> counting(
      String name, Form form, InputReader<T> feed, SerializableFunction<Object, Long> count) {
    return AggregateFn.create(
        name, form.of(), feed, new ResultReader<>(count, VarLongCoder.of()), false);
  }

  private static <T> AggregateFn<T, Long> distinct(
      String name, Form form, Coder<T> coder, SerializableFunction<Object, Long> count) {
    CodedValues<T> values = CodedValues.identified(coder, name);
    return counting(
        name,
        form,
        taking(coder, (state, value, place) -> state.add(values.identityOf(value), place)),
        count);
  }

  private static <N extends Number> AggregateFn<N, BigDecimal> numeric(
      String name, Form form, SerializableFunction<Object, @Nullable Object> result) {
    return AggregateFn.create(
        name,
        form.of(),
        new NumberFeed<>(name),
        reading(CodedValues.of(BigDecimalCoder.of()), result),
        false);
  }

  private static <T> AggregateFn<T, T> extreme(
      String name, CodedValues<T> values, SerializableFunction<Extremes, @Nullable Object> which) {
    return AggregateFn.create(
        name,
        Form.EXTREMES.of(values),
        taking(values.coder(), AggregateState::add),
        reading(values, it -> which.apply((Extremes) it)),
        false);
  }

  private static <T> AggregateFn<T, T> end(String name, Form form, CodedValues<T> values) {
    return AggregateFn.create(
        name,
        form.of(values),
        taking(values.coder(), AggregateState::add),
        reading(values, it -> ((End) it).value()),
        true);
  }

  private static <T, V, R extends Comparable<? super R>> AggregateFn<T, V> best(
      String name,
      InputReader<T> feed,
      Coder<V> valueCoder,
      Coder<R> rankCoder,
      SerializableFunction<Best, @Nullable Object> which) {
    CodedValues<V> values = CodedValues.of(valueCoder);
    return AggregateFn.create(
        name,
        Form.BEST.of(values, CodedValues.inNaturalOrder(rankCoder)),
        feed,
        reading(values, it -> which.apply((Best) it)),
        true);
  }

  private static <T> InputReader<T> ranking(
      SerializableFunction<T, ?> valueOf, SerializableFunction<T, ?> rankOf) {
    return (state, input, place) -> {
      Object value = valueOf.apply(input);
      Object rank = rankOf.apply(input);
      if (value != null && rank != null && !NumberFeed.isNaN(value) && !NumberFeed.isNaN(rank)) {
        state.add(List.of(value, rank), place);
      }
    };
  }

  private static <T> InputReader<T> taking(Coder<T> coder, InputReader<T> feed) {
    return skippingNaN(feed).taking(coder.getEncodedTypeDescriptor());
  }

  private static <T> InputReader<T> skippingNaN(InputReader<T> feed) {
    return (state, value, place) -> {
      if (!NumberFeed.isNaN(value)) {
        feed.add(state, value, place);
      }
    };
  }

  private static <T> ResultReader<T> reading(
      CodedValues<T> values, SerializableFunction<Object, @Nullable Object> result) {
    return new ResultReader<>(state -> values.cast(result.apply(state)), values.coder());
  }

  private static BigDecimal checked(double fraction) {
    if (!(fraction >= 0 && fraction <= 1)) {
      throw new IllegalArgumentException(
          "a percentile's fraction (%s) must be from 0 to 1; the 95th percentile is 0.95"
              .formatted(fraction));
    }
    return BigDecimal.valueOf(fraction);
  }
}
