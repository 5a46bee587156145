package dev.mullion.transforms;

import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.event.EventStream;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Duration;

/**
 * Pairs events of two streams that share a key and lie near one another in time.
 *
 * <pre>{@code
 * orders.apply("Shipped", IntervalJoin.between(ZERO, standardHours(1)).left().perKey(shipments));
 * }</pre>
 *
 * <p><b>Guarantee.</b> There is one result, at the left event's time, for each pair with {@code
 * left + lower <= right <= left + upper}. Between 0 and 10, a left event at 5 pairs with right
 * events at 5 and 15, and not with those at 4 or 16. A pair comes when the watermark passes its
 * later event.
 *
 * <p>A value may be null if its coder allows that. {@link Sides} tells it from a missing side.
 *
 * <p><b>Late events.</b> An event of either side that is behind the watermark, which is the lower
 * of the two sides', goes to {@link Results#late}.
 *
 * <p><b>Cost.</b> An event costs O(1) and the number of its pairs, and stays in state only while it
 * can still match.
 */
public final class IntervalJoin extends Stateful<IntervalJoin> {
  private final long lower;
  private final long upper;
  private final boolean keepsUnmatched;
  private final StepOptions options;

  private IntervalJoin(long lower, long upper, boolean keepsUnmatched, StepOptions options) {
    this.lower = lower;
    this.upper = upper;
    this.keepsUnmatched = keepsUnmatched;
    this.options = options;
  }

  /** An inner join; either bound may be negative. */
  public static IntervalJoin between(Duration lower, Duration upper) {
    requireOrdered(lower, upper);
    return new IntervalJoin(lower.getMillis(), upper.getMillis(), false, StepOptions.DEFAULTS);
  }

  static void requireOrdered(Duration lower, Duration upper) {
    long from = Times.signed("the lower bound", lower);
    long to = Times.signed("the upper bound", upper);
    if (from > to) {
      throw new IllegalArgumentException(
          "the lower bound (%s) must not exceed the upper (%s); swap them"
              .formatted(Times.format(from), Times.format(to)));
    }
  }

  /** Also emits each left event that has no match, alone, once none can come. */
  public IntervalJoin left() {
    return new IntervalJoin(lower, upper, true, options);
  }

  /** Joins the collection that this is applied to, as the left side, with {@code right}. */
  public <K, L, R> PTransform<PCollection<KV<K, L>>, Results<K, Sides<L, R>, Sides<L, R>>> perKey(
      PCollection<KV<K, R>> right) {
    return new JoinWith<>(perKey(), right);
  }

  /** The join of one input that holds both sides, as {@link #union} makes. */
  public <K, L, R> PerKey<K, Sides<L, R>, Sides<L, R>> perKey() {
    return transform(
        "IntervalJoin",
        null,
        input ->
            new OperationFactory.Made<>(
                new IntervalPairs<>(
                    lower, upper, keepsUnmatched, EventCoder.of(input.valueCoder())),
                input.valueCoder()));
  }

  /** Both sides as one stream, for a {@linkplain PerKey#batched batched} join. */
  public static <L, R> EventStream<Sides<L, R>> union(
      String name, EventStream<L> left, EventStream<R> right) {
    Coder<Sides<L, R>> coder = Sides.coder(left.valueCoder(), right.valueCoder());
    SerializableFunction<List<Event<L>>, List<Event<Sides<L, R>>>> asLeft =
        batch -> wrap(batch, Sides::ofLeft);
    SerializableFunction<List<Event<R>>, List<Event<Sides<L, R>>>> asRight =
        batch -> wrap(batch, Sides::ofRight);
    return EventStream.of(
        JoinWith.flatten(
            name, left.batches(), asLeft, right.batches(), asRight, EventCoder.batchesOf(coder)),
        coder,
        left.timing().union(right.timing()));
  }

  private static <T, U> List<Event<U>> wrap(
      List<Event<T>> batch, SerializableFunction<T, U> wrapper) {
    return batch.stream().map(event -> event.withValue(wrapper.apply(event.value()))).toList();
  }

  @Override
  StepOptions options() {
    return options;
  }

  @Override
  IntervalJoin with(StepOptions changed) {
    return new IntervalJoin(lower, upper, keepsUnmatched, changed);
  }

  @Override
  void show(DisplayData.Builder display) {
    display
        .add(Times.shown("lower", lower))
        .add(Times.shown("upper", upper))
        .addIfNotDefault(DisplayData.item("left", keepsUnmatched), false);
  }
}
