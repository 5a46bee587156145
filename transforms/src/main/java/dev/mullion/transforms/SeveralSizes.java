package dev.mullion.transforms;

import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.window.Length;
import dev.mullion.transforms.window.WindowSpec;
import java.util.List;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;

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
public final class SeveralSizes {
  private final WindowSpec spec;
  private final List<Length> sizes;

  SeveralSizes(WindowSpec spec, List<Length> sizes) {
    spec.gridsOf(sizes);
    this.spec = spec;
    this.sizes = sizes;
  }

  public <K, V, O> PerKey<K, V, WindowResult<List<O>>> perKey(CombineFn<V, ?, O> fn) {
    return combining(Combining.ofValues(fn));
  }

  /** Aggregates whole events, as {@link Aggregate#perKeyOverEvents} does. */
  public <K, V, O> PerKey<K, V, WindowResult<List<O>>> perKeyOverEvents(
      CombineFn<Event<V>, ?, O> fn) {
    return combining(Combining.ofEvents(fn));
  }

  private <K, V, O> PerKey<K, V, WindowResult<List<O>>> combining(Combining<V, ?, ?, O> fn) {
    boolean evicts = spec.eviction() != null;
    return new PerKey<>(
        input -> {
          Aggregator<V, ?, O> fold =
              evicts ? Aggregate.listFold(spec.eviction(), fn.overList(), input) : fn.fold(input);
          return new OperationFactory.Made<>(
              spec.operation(sizes, fold, evicts || fn.seesOrder(), input.isBatch()),
              WindowResult.coder(ListCoder.of(fn.outputCoder(input))));
        });
  }
}
