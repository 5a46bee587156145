package dev.mullion.transforms;

import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.window.Length;
import java.time.ZoneId;
import java.util.List;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.joda.time.Duration;
import org.joda.time.Months;

/**
 * Sliding windows of several sizes that end together. A result has one aggregate for each size, in
 * the order given.
 *
 * <pre>{@code
 * payments.apply("Spend", Aggregate.sliding(standardDays(1)).every(standardMinutes(5))
 *     .withSizes(standardHours(1), standardDays(1))
 *     .perKey(Sum.ofLongs()));
 * }</pre>
 *
 * <p><b>Guarantee.</b> There is a result for each that {@link Aggregate} would give, with its
 * bounds, count and pane. A size's aggregate covers {@code [end - size, end)}, and is that of no
 * events if there are none. With a window of 10 every 5 and sizes 5 and 10, events of 1 at 2 and 2
 * at 7 give [1, 1], [2, 3] and [0, 2] at the ends 5, 10 and 15. The window and each size must be
 * multiples of the step, and no size may exceed the window.
 *
 * <p><b>Late events.</b> They are judged by the whole window, as in {@link Aggregate}.
 *
 * <p><b>Cost.</b> The sizes share their slices, so an event and the state cost what they do for one
 * size. A result takes O(1) merges for each size on average.
 */
public final class SeveralSizes extends Stateful<SeveralSizes> {
  private final Aggregate windows;
  private final List<Length> sizes;

  SeveralSizes(Aggregate windows, List<Length> sizes) {
    this.windows = windows;
    this.sizes = sizes;
  }

  /** As {@link Aggregate#every(Duration)}. */
  public SeveralSizes every(Duration step) {
    return new SeveralSizes(windows.every(step), sizes);
  }

  /** As {@link Aggregate#every(Months)}. */
  public SeveralSizes every(Months step) {
    return new SeveralSizes(windows.every(step), sizes);
  }

  /** As {@link Aggregate#withOffset(Duration)}. */
  public SeveralSizes withOffset(Duration offset) {
    return new SeveralSizes(windows.withOffset(offset), sizes);
  }

  /** As {@link Aggregate#inZone(ZoneId)}. */
  public SeveralSizes inZone(ZoneId zone) {
    return new SeveralSizes(windows.inZone(zone), sizes);
  }

  /** As {@link Aggregate#withFill(Duration)}. */
  public SeveralSizes withFill(Duration fill) {
    return new SeveralSizes(windows.withFill(fill), sizes);
  }

  /** As {@link Aggregate#withAllowedLateness(Duration)}. */
  public SeveralSizes withAllowedLateness(Duration lateness) {
    return new SeveralSizes(windows.withAllowedLateness(lateness), sizes);
  }

  /** As {@link Aggregate#withEarlyPanesEvery(Duration)}. */
  public SeveralSizes withEarlyPanesEvery(Duration interval) {
    return new SeveralSizes(windows.withEarlyPanesEvery(interval), sizes);
  }

  /** As {@link Aggregate#withEarlyPanesEvery(long)}. */
  public SeveralSizes withEarlyPanesEvery(long events) {
    return new SeveralSizes(windows.withEarlyPanesEvery(events), sizes);
  }

  /** As {@link Aggregate#discardingPanes()}. */
  public SeveralSizes discardingPanes() {
    return new SeveralSizes(windows.discardingPanes(), sizes);
  }

  /** As {@link Aggregate#keepingLast(int)}. */
  public SeveralSizes keepingLast(int events) {
    return new SeveralSizes(windows.keepingLast(events), sizes);
  }

  /** As {@link Aggregate#keepingWithin(Duration)}. */
  public SeveralSizes keepingWithin(Duration span) {
    return new SeveralSizes(windows.keepingWithin(span), sizes);
  }

  @Internal
  public WindowSpec spec() {
    return windows.spec();
  }

  /** The sizes as they are written in names, such as {@code 1h} or {@code 3mo}. */
  public List<String> labels() {
    return sizes.stream().map(Length::toString).toList();
  }

  /** Throws now what {@code perKey} would throw for these settings. */
  public void validate() {
    windows.spec().gridsOf(sizes);
  }

  public <K, V, O> PerKey<K, V, WindowResult<List<O>>> perKey(CombineFn<V, ?, O> fn) {
    return combining(Combining.ofValues(fn));
  }

  /** As {@link #perKey}, over all events whatever their key. */
  public <V, O> Globally<V, WindowResult<List<O>>> globally(CombineFn<V, ?, O> fn) {
    return Globally.of(perKey(fn));
  }

  /** Aggregates whole events, as {@link Aggregate#perKeyOverEvents} does. */
  public <K, V, O> PerKey<K, V, WindowResult<List<O>>> perKeyOverEvents(
      CombineFn<Event<V>, ?, O> fn) {
    return combining(Combining.ofEvents(fn));
  }

  private <K, V, O> PerKey<K, V, WindowResult<List<O>>> combining(Combining<V, ?, ?, O> fn) {
    validate();
    WindowSpec spec = windows.spec();
    boolean evicts = spec.eviction() != null;
    return transform(
        windows.name(),
        fn.fn(),
        input -> {
          Aggregator<V, ?, O> aggregator =
              evicts
                  ? Aggregate.listAggregator(spec.eviction(), fn.overList(), input)
                  : fn.aggregator(input);
          return new OperationFactory.Made<>(
              spec.operation(sizes, aggregator, evicts || fn.seesOrder(), input.isBatch()),
              WindowResult.coder(ListCoder.of(fn.outputCoder(input))));
        });
  }

  @Override
  StepOptions options() {
    return windows.options();
  }

  @Override
  SeveralSizes with(StepOptions changed) {
    return new SeveralSizes(windows.with(changed), sizes);
  }

  @Override
  void show(DisplayData.Builder display) {
    windows.show(display);
    display.add(DisplayData.item("sizes", sizes.toString()));
  }
}
