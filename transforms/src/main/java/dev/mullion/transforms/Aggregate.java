package dev.mullion.transforms;

import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.window.Eviction;
import dev.mullion.transforms.window.Grid;
import dev.mullion.transforms.window.Length;
import dev.mullion.transforms.window.Shape;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.joda.time.Interval;
import org.joda.time.Months;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates each key's events by window. Any window goes with any {@link CombineFn}.
 *
 * <pre>{@code
 * Results<String, Long, WindowResult<Long>> hourly = payments.apply("HourlySpend",
 *     Aggregate.sliding(standardHours(1)).every(standardMinutes(1))
 *         .withAllowedLateness(standardMinutes(5))
 *         .perKey(Sum.ofLongs()));
 * }</pre>
 *
 * <p><b>Guarantee.</b> A window's final result is the function over exactly those of its events
 * that were not reported late. A result's event time is its window's end less 1 ms; for a count
 * window, its last event's time.
 *
 * <p><b>Late events.</b> With watermark W and allowed lateness L, a fixed, sliding or cumulating
 * window takes an event while {@code W < end + L}; a session takes one at {@code t >= W - L}; a
 * count window one at {@code t >= W}; the global window all. The rest go to {@link Results#late}.
 *
 * <p><b>Cost.</b> An event is added to one accumulator, however many windows hold it, and a result
 * takes O(1) merges on average and O(log n) at worst for a window of n slices. State is one
 * accumulator for each non-empty slice of a key's open windows, and the events that the watermark
 * has not passed. See {@link KeepsValues} for accumulators that grow.
 *
 * <p>Instances are immutable, and the {@code with} calls may come in any order. Settings that
 * cannot work together throw {@link IllegalArgumentException} from {@code perKey}.
 */
public final class Aggregate extends Stateful<Aggregate> {
  private final WindowSpec spec;
  private final StepOptions options;

  private Aggregate(WindowSpec.Builder spec, StepOptions options) {
    this.spec = spec.build();
    this.options = options;
  }

  /**
   * Windows that follow one another. With size 10, events at 0, 9 and 10 fall in [0, 10), [0, 10)
   * and [10, 20). Edges are where the zone's clock shows a multiple of the size, counted from 1970;
   * whole weeks start on Monday.
   */
  public static Aggregate fixed(Duration size) {
    return sized(Shape.FIXED, Length.of("size", size));
  }

  /** Fixed windows of calendar months. */
  public static Aggregate fixed(Months size) {
    return sized(Shape.FIXED, Length.of("size", size));
  }

  /**
   * Windows that start {@linkplain #every(Duration) every} so often, which need not divide the
   * size. With size 10 every 5, an event at 7 falls in [0, 10) and [5, 15).
   */
  public static Aggregate sliding(Duration size) {
    return sized(Shape.SLIDING, Length.of("size", size));
  }

  /** Sliding windows of calendar months, which must also step by months. */
  public static Aggregate sliding(Months size) {
    return sized(Shape.SLIDING, Length.of("size", size));
  }

  /**
   * Each fixed window so far, {@linkplain #every(Duration) every} so often. With size 15 every 5,
   * an event at 7 falls in [0, 10) and [0, 15).
   */
  public static Aggregate cumulating(Duration size) {
    return sized(Shape.CUMULATING, Length.of("size", size));
  }

  /** Cumulating windows of calendar months. */
  public static Aggregate cumulating(Months size) {
    return sized(Shape.CUMULATING, Length.of("size", size));
  }

  /**
   * Windows that end {@code gap} after their last event. With gap 10, events at 0, 9 and 19 make
   * [0, 19) and [19, 29).
   */
  public static Aggregate sessions(Duration gap) {
    return new Aggregate(
        WindowSpec.of(Shape.SESSION).gap(Times.positive("gap", gap)), StepOptions.DEFAULTS);
  }

  /** Sessions whose gap varies by event; finish with a {@code perKey} that takes a gap function. */
  public static Aggregate sessions() {
    return new Aggregate(WindowSpec.of(Shape.SESSION), StepOptions.DEFAULTS);
  }

  /**
   * Windows of {@code size} events in event order. With size 3 {@linkplain #every(long) every} 2,
   * events a to f give ab, bcd and def. At the end of input the pending window comes out as it
   * stands; one is complete if its {@link WindowResult#count} is the size.
   */
  public static Aggregate count(long size) {
    return new Aggregate(
        WindowSpec.of(Shape.COUNT).eventCount(atLeastOne("size", size)), StepOptions.DEFAULTS);
  }

  /** One window, which is final at the end of input. */
  public static Aggregate global() {
    return new Aggregate(WindowSpec.of(Shape.GLOBAL), StepOptions.DEFAULTS);
  }

  private static Aggregate sized(Shape shape, Length size) {
    return new Aggregate(WindowSpec.of(shape).size(size), StepOptions.DEFAULTS);
  }

  /** The step of sliding or cumulating windows: local days if whole days, else elapsed time. */
  public Aggregate every(Duration step) {
    return new Aggregate(spec.toBuilder().every(Length.of("every", step)), options);
  }

  /** The step of sliding or cumulating windows, in calendar months. */
  public Aggregate every(Months step) {
    return new Aggregate(spec.toBuilder().every(Length.of("every", step)), options);
  }

  /** The step of count windows; their size by default. */
  public Aggregate every(long events) {
    return new Aggregate(spec.toBuilder().everyEvents(atLeastOne("every", events)), options);
  }

  /** Shifts every edge later by {@code offset}, or earlier if it is negative. */
  public Aggregate withOffset(Duration offset) {
    return new Aggregate(spec.toBuilder().offset(Times.signed("offset", offset)), options);
  }

  /** Lays windows on the clock of {@code zone}, where a day is 23 to 25 hours; UTC by default. */
  public Aggregate inZone(ZoneId zone) {
    return new Aggregate(spec.toBuilder().zone(zone), options);
  }

  /** Also emits a key's empty windows that end at most this long after its last non-empty one. */
  public Aggregate withFill(Duration fill) {
    return new Aggregate(spec.toBuilder().fill(Times.notNegative("fill", fill)), options);
  }

  /** Ends a session this long after its start at the latest. */
  public Aggregate withMaxLength(Duration max) {
    return new Aggregate(spec.toBuilder().maxLength(Times.positive("max", max)), options);
  }

  /**
   * Emits a pending count window this long, in event time, after its oldest unreported event, and
   * starts counting afresh. Without it a silent key keeps its state until the input ends.
   */
  public Aggregate withTimeout(Duration timeout) {
    return new Aggregate(spec.toBuilder().timeout(Times.positive("timeout", timeout)), options);
  }

  /** Keeps a window this long after it fired, and emits a correction for each event it takes. */
  public Aggregate withAllowedLateness(Duration lateness) {
    return new Aggregate(
        spec.toBuilder().lateness(Times.notNegative("allowed lateness", lateness)), options);
  }

  /**
   * Emits a key's open windows that changed, this long by the wall clock after the first change.
   */
  public Aggregate withEarlyPanesEvery(Duration interval) {
    return new Aggregate(spec.toBuilder().earlyMillis(Times.positive("early", interval)), options);
  }

  /** Emits a key's open windows that changed once they hold this many unreported events. */
  public Aggregate withEarlyPanesEvery(long events) {
    return new Aggregate(spec.toBuilder().earlyEvents(atLeastOne("early events", events)), options);
  }

  /** Puts in each pane only the events that no earlier pane had. Final results stay whole. */
  public Aggregate discardingPanes() {
    return new Aggregate(spec.toBuilder().discarding(true), options);
  }

  /** Aggregates only the newest {@code events} of each window; a result costs as many additions. */
  public Aggregate keepingLast(int events) {
    atLeastOne("the number of events to keep", events);
    return new Aggregate(spec.toBuilder().eviction(new Eviction.KeepLast(events)), options);
  }

  /** Aggregates only the events at most {@code span} older than each window's newest. */
  public Aggregate keepingWithin(Duration span) {
    long millis = Times.notNegative("the span to keep", span);
    return new Aggregate(spec.toBuilder().eviction(new Eviction.KeepWithin(millis)), options);
  }

  /**
   * Gives each sliding window one aggregate for each of {@code sizes}, all ending where it does.
   */
  public SeveralSizes withSizes(Duration... sizes) {
    return new SeveralSizes(this, Stream.of(sizes).map(size -> Length.of("size", size)).toList());
  }

  /** Several sizes in calendar months. */
  public SeveralSizes withSizes(Months... sizes) {
    return new SeveralSizes(this, Stream.of(sizes).map(size -> Length.of("size", size)).toList());
  }

  /** Throws now what {@code perKey} would throw for these settings. */
  public void validate() {
    spec.validate();
  }

  /** The first {@code limit} of the fixed, sliding or cumulating windows that hold {@code time}. */
  public List<Interval> windowsOf(Instant time, int limit) {
    validate();
    if (!spec.shape().isAligned()) {
      throw new IllegalArgumentException("a " + spec.shape() + " window has no set bounds");
    }
    Grid grid = spec.grid();
    long last = grid.sliceAt(time.getMillis()).lastEnd();
    List<Interval> windows = new ArrayList<>();
    for (long end = grid.endAfter(time.getMillis());
        end <= last && windows.size() < limit;
        end = grid.endAfter(end)) {
      windows.add(new Interval(Instant.ofEpochMilli(grid.startOf(end)), Instant.ofEpochMilli(end)));
    }
    return windows;
  }

  /** Aggregates each window's values. */
  public <K, V, O> PerKey<K, V, WindowResult<O>> perKey(CombineFn<V, ?, O> fn) {
    return combining(Combining.ofValues(fn), gap(null));
  }

  /** Aggregates each window's values, of a collection without keys. */
  public <V, O> Globally<V, WindowResult<O>> globally(CombineFn<V, ?, O> fn) {
    return Globally.of(perKey(fn));
  }

  /** Aggregates sessions whose gap {@code gapOf} gives; one under 1 ms counts as 1 ms. */
  public <K, V, O> PerKey<K, V, WindowResult<O>> perKey(
      SerializableFunction<V, Duration> gapOf, CombineFn<V, ?, O> fn) {
    return combining(Combining.ofValues(fn), gap(gapOf));
  }

  /**
   * Aggregates whole events, for a function such as "first" that needs {@linkplain Event#order
   * event order}. Events reach it in any order.
   */
  public <K, V, O> PerKey<K, V, WindowResult<O>> perKeyOverEvents(CombineFn<Event<V>, ?, O> fn) {
    return combining(Combining.ofEvents(fn), gap(null));
  }

  /** Aggregates whole events in sessions whose gap {@code gapOf} gives. */
  public <K, V, O> PerKey<K, V, WindowResult<O>> perKeyOverEvents(
      SerializableFunction<V, Duration> gapOf, CombineFn<Event<V>, ?, O> fn) {
    return combining(Combining.ofEvents(fn), gap(gapOf));
  }

  /**
   * Aggregates the values that {@code evictor} keeps of each window. Every event stays in state
   * until its windows close, and a result costs as much as its window is large.
   */
  public <K, V, O> PerKey<K, V, WindowResult<O>> perKeyEvicting(
      Evictor<V> evictor, CombineFn<V, ?, O> fn) {
    validate();
    Sessions.Gap<V> gap = gap(null);
    SerializableFunction<List<Event<V>>, O> overList = Combining.ofValues(fn).overList();
    SerializableFunction<List<Event<V>>, O> finisher =
        events -> overList.apply(keptBy(evictor, events));
    return transform(
        name(),
        fn,
        input -> listing(finisher, Combining.ofValues(fn).outputCoder(input), gap, input));
  }

  /**
   * Gives {@code fn} each window's bounds and events, and how they differ from the key's previous
   * window: the one a step before, or for a count window the last. It costs as {@link
   * #perKeyEvicting} does, and cannot go with early panes or allowed lateness.
   */
  public <K, V, O> PerKey<K, V, WindowResult<O>> perKeyWholeWindow(
      SerializableFunction<WholeWindow<K, V>, O> fn, Coder<O> outputCoder) {
    validate();
    if (spec.revises()) {
      throw new IllegalArgumentException(
          "a whole-window function sees each window once, in order, so it cannot go with early panes or allowed lateness; use perKey or perKeyEvicting");
    }
    Sessions.Gap<V> gap = gap(null);
    return transform(
        name(),
        fn,
        input -> {
          OperationFactory.Made<K, V, WindowResult<List<Event<V>>>> windows =
              listing(events -> events, EventCoder.batchesOf(input.valueCoder()), gap, input);
          return new OperationFactory.Made<>(
              new WholeWindows<>(
                  windows.operation(), spec.followedBy(), fn, EventCoder.of(input.valueCoder())),
              WindowResult.coder(outputCoder));
        });
  }

  private <K, V, O> PerKey<K, V, WindowResult<O>> combining(
      Combining<V, ?, ?, O> fn, Sessions.Gap<V> gap) {
    validate();
    return transform(
        name(),
        fn.fn(),
        input ->
            spec.eviction() == null
                ? made(fn.aggregator(input), fn.outputCoder(input), gap, fn.seesOrder(), input)
                : listing(fn.overList(), fn.outputCoder(input), gap, input));
  }

  /** The evictor's choice, with ties in the order in which it gave them. */
  private static <V> List<Event<V>> keptBy(Evictor<V> evictor, List<Event<V>> events) {
    List<Event<V>> kept = new ArrayList<>();
    for (TimestampedValue<V> each :
        evictor.keep(events.stream().map(Event::timestamped).toList())) {
      long time = each.getTimestamp().getMillis();
      kept.add(Event.onTime(each.getValue(), time, Position.of(0, kept.size())));
    }
    return kept;
  }

  /** Windows that keep their events, for {@code finisher} to make a result of. */
  private <K, V, O> OperationFactory.Made<K, V, WindowResult<O>> listing(
      SerializableFunction<List<Event<V>>, O> finisher,
      Coder<O> outputCoder,
      Sessions.Gap<V> gap,
      OperationFactory.Input<V> input) {
    return made(listAggregator(spec.eviction(), finisher, input), outputCoder, gap, true, input);
  }

  static <V, O> Aggregator<V, List<Event<V>>, O> listAggregator(
      @Nullable Eviction eviction,
      SerializableFunction<List<Event<V>>, O> finisher,
      OperationFactory.Input<V> input) {
    EventListFn<V, O> fn =
        eviction == null ? EventListFn.all(finisher) : EventListFn.newest(eviction, finisher);
    return Combining.aggregator(fn, event -> event, EventCoder.batchesOf(input.valueCoder()));
  }

  private <K, V, O> OperationFactory.Made<K, V, WindowResult<O>> made(
      Aggregator<V, ?, O> aggregator,
      Coder<O> outputCoder,
      Sessions.Gap<V> gap,
      boolean needsOrder,
      OperationFactory.Input<V> input) {
    Coder<WindowResult<O>> coder = WindowResult.coder(outputCoder);
    return new OperationFactory.Made<>(
        spec.operation(aggregator, coder, gap, needsOrder, input.isBatch()), coder);
  }

  private <V> Sessions.Gap<V> gap(@Nullable SerializableFunction<V, Duration> gapOf) {
    Long fixedGap = spec.gap();
    if ((gapOf != null) != (spec.shape() == Shape.SESSION && fixedGap == null)) {
      throw new IllegalArgumentException(
          "a gap function goes with Aggregate.sessions(), and only with it; for one gap use sessions(gap)");
    }
    if (gapOf != null) {
      return value -> Math.max(1, Math.min(gapOf.apply(value).getMillis(), Times.LONGEST_MILLIS));
    }
    long millis = fixedGap == null ? 0 : fixedGap;
    return value -> millis;
  }

  @Internal
  public WindowSpec spec() {
    return spec;
  }

  String name() {
    return "Aggregate." + spec.shape();
  }

  @Override
  StepOptions options() {
    return options;
  }

  @Override
  Aggregate with(StepOptions changed) {
    return new Aggregate(spec.toBuilder(), changed);
  }

  @Override
  void show(DisplayData.Builder display) {
    spec.show(display);
  }

  private static long atLeastOne(String setting, long count) {
    if (count < 1 || count > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "%s (%d) must be from 1 to %d".formatted(setting, count, Integer.MAX_VALUE));
    }
    return count;
  }
}
