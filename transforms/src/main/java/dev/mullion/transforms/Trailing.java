package dev.mullion.transforms;

import com.google.auto.value.AutoValue;
import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import java.util.List;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Answers each event with its key's aggregates over several ranges that end at it. A result is the
 * event's value and one aggregate for each range, in the order given, at the event's time.
 *
 * <pre>{@code
 * payments.apply("Spend", Trailing.over(standardHours(1), standardDays(1)).perKey(Sum.ofLongs()));
 * }</pre>
 *
 * <p><b>Guarantee.</b> The answer at t covers the key's events in {@code [t - range, t]}, as SQL's
 * {@code RANGE} does, from the first event on. With range 10, events of 1 at 0, 2 and 4 at 10, and
 * 8 at 11 are answered 1, 7, 7 and 14. An answer comes when the watermark passes its event.
 *
 * <p><b>Late events.</b> An event behind the watermark goes to {@link Results#late}; with {@link
 * #immediately}, one more than the allowed lateness behind it.
 *
 * <p><b>Cost.</b> With n instants in the longest range, an event takes O(1) merges on average in
 * order and O(log n) merges and state accesses at worst. State is one accumulator for each instant,
 * shared by all ranges, and a silent key ends with none. See {@link KeepsValues} for accumulators
 * that grow.
 */
@AutoValue
public abstract class Trailing extends Stateful<Trailing> {
  abstract List<Long> ranges();

  abstract boolean excludesCurrent();

  abstract boolean immediate();

  abstract @Nullable Long lateness();

  @Override
  abstract StepOptions options();

  Trailing() {}

  public static Trailing over(Duration... ranges) {
    return over(List.of(ranges));
  }

  public static Trailing over(List<Duration> ranges) {
    if (ranges.isEmpty()) {
      throw new IllegalArgumentException("trailing needs at least one range, such as 1h");
    }
    List<Long> millis = ranges.stream().map(range -> Times.positive("a range", range)).toList();
    return new AutoValue_Trailing(millis, false, false, null, StepOptions.DEFAULTS);
  }

  /** Makes each range {@code [t - range, t)}, to compare an event with its key's past. */
  public Trailing excludingCurrent() {
    return new AutoValue_Trailing(ranges(), true, immediate(), lateness(), options());
  }

  /**
   * Answers each event as it arrives, from the events that have, never counting later times. The
   * step then holds the watermark back by its allowed lateness, so windows after it close that much
   * later.
   */
  public Trailing immediately() {
    return new AutoValue_Trailing(ranges(), excludesCurrent(), true, lateness(), options());
  }

  /**
   * With {@link #immediately}: how far behind the watermark an event is taken; 1 hour by default.
   */
  public Trailing withAllowedLateness(Duration lateness) {
    return new AutoValue_Trailing(
        ranges(),
        excludesCurrent(),
        immediate(),
        Times.notNegative("allowed lateness", lateness),
        options());
  }

  /** The ranges as they are written in names, such as {@code 1h} or {@code 1h30m}. */
  public List<String> labels() {
    return ranges().stream().map(Times::format).toList();
  }

  public <K, V, O> PerKey<K, V, KV<V, List<O>>> perKey(CombineFn<V, ?, O> fn) {
    return combining(Combining.ofValues(fn));
  }

  /** As {@link #perKey}, over all events whatever their key. */
  public <V, O> Globally<V, KV<V, List<O>>> globally(CombineFn<V, ?, O> fn) {
    return Globally.of(perKey(fn));
  }

  /** Aggregates whole events, as {@link Aggregate#perKeyOverEvents} does. */
  public <K, V, O> PerKey<K, V, KV<V, List<O>>> perKeyOverEvents(CombineFn<Event<V>, ?, O> fn) {
    return combining(Combining.ofEvents(fn));
  }

  private <K, V, O> PerKey<K, V, KV<V, List<O>>> combining(Combining<V, ?, ?, O> fn) {
    Emission emission = Emission.of(immediate(), lateness());
    return transform(
        "Trailing",
        fn.fn(),
        input ->
            new OperationFactory.Made<>(
                new TrailingRanges<>(
                    ranges(),
                    excludesCurrent(),
                    emission.on(input.isBatch()),
                    fn.aggregator(input),
                    fn.seesOrder()),
                KvCoder.of(input.valueCoder(), ListCoder.of(fn.outputCoder(input)))));
  }

  @Override
  Trailing with(StepOptions changed) {
    return new AutoValue_Trailing(ranges(), excludesCurrent(), immediate(), lateness(), changed);
  }

  @Override
  void show(DisplayData.Builder display) {
    display
        .add(DisplayData.item("ranges", labels().toString()))
        .addIfNotDefault(DisplayData.item("excludingCurrent", excludesCurrent()), false);
    showEmission(immediate(), lateness(), display);
  }
}
