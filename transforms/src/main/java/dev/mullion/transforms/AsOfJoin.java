package dev.mullion.transforms;

import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.EventCoder;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Pairs each event with what another stream last said of its key, such as a payment with the price
 * at its time.
 *
 * <pre>{@code
 * payments.apply("Priced", AsOfJoin.latest().perKey(prices));
 * }</pre>
 *
 * <p><b>Guarantee.</b> Each left event gives one result, at its own time. It holds the last right
 * event, in event order, with {@code right <= left}, or the left event alone if there is none. With
 * right events at 2, 5 and 9, left events at 1, 5 and 8 get nothing, 5 and 5. A result comes when
 * the watermark passes its left event.
 *
 * <p><b>Late events.</b> An event of either side that is behind the watermark, which is the lower
 * of the two sides', goes to {@link Results#late}.
 *
 * <p><b>Cost.</b> O(1) for an event. State is one right event for each key, and with a negative
 * upper bound also those that are still too recent.
 */
public final class AsOfJoin extends Stateful<AsOfJoin> {
  private final long minAge;
  private final @Nullable Long maxAge;
  private final StepOptions options;

  private AsOfJoin(long minAge, @Nullable Long maxAge, StepOptions options) {
    this.minAge = minAge;
    this.maxAge = maxAge;
    this.options = options;
  }

  /** Looks back any distance, and so keeps each key's last right event until the input ends. */
  public static AsOfJoin latest() {
    return new AsOfJoin(0, null, StepOptions.DEFAULTS);
  }

  /**
   * Looks only at right events with {@code left + lower <= right <= left + upper}, and forgets a
   * key once its last one is too old. Neither bound may be positive.
   */
  public static AsOfJoin between(Duration lower, Duration upper) {
    IntervalJoin.requireOrdered(lower, upper);
    if (upper.getMillis() > 0) {
      throw new IllegalArgumentException(
          "an as-of join looks only back in time, so its upper bound (%s) must not be positive; use bounds such as -1h and 0s"
              .formatted(Times.format(upper.getMillis())));
    }
    return new AsOfJoin(-upper.getMillis(), -lower.getMillis(), StepOptions.DEFAULTS);
  }

  /** Joins the collection that this is applied to, as the left side, with {@code right}. */
  public <K, L, R> PTransform<PCollection<KV<K, L>>, Results<K, Sides<L, R>, Sides<L, R>>> perKey(
      PCollection<KV<K, R>> right) {
    return new JoinWith<>(perKey(), right);
  }

  /** The join of one input that holds both sides, as {@link IntervalJoin#union} makes. */
  public <K, L, R> PerKey<K, Sides<L, R>, Sides<L, R>> perKey() {
    return transform(
        "AsOfJoin",
        null,
        input ->
            new OperationFactory.Made<>(
                new AsOfPairs<>(minAge, maxAge, EventCoder.of(input.valueCoder())),
                input.valueCoder()));
  }

  @Override
  StepOptions options() {
    return options;
  }

  @Override
  AsOfJoin with(StepOptions changed) {
    return new AsOfJoin(minAge, maxAge, changed);
  }

  @Override
  void show(DisplayData.Builder display) {
    display.add(Times.shown("minAge", minAge)).addIfNotNull(Times.shown("maxAge", maxAge));
  }
}
