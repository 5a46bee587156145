package dev.mullion.transforms;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.store.History;
import dev.mullion.transforms.store.RangeAggregate;
import dev.mullion.transforms.window.Grid;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes a time window's value of its slices.
 *
 * @param <O> the aggregate of a range
 * @param <R> the window's value
 */
interface SliceReader<O, R> extends Serializable {
  /**
   * Reads the window {@code [start, end)}.
   *
   * @param repeats whether {@code series} will go on to read some of the same slices
   */
  RangeAggregate<R> read(
      History<?, ?, O> events, int series, boolean repeats, long start, long end);

  /** The value that the window ending at {@code end} would have with only {@code event} in it. */
  <V, A> R ofOne(Aggregator<V, A, O> aggregator, Event<V> event, long end);

  /** The aggregate of the whole window. */
  record OneSize<O>() implements SliceReader<O, O> {
    @Override
    public RangeAggregate<O> read(
        History<?, ?, O> events, int series, boolean repeats, long start, long end) {
      return repeats ? events.slide(series, start, end) : events.read(start, end);
    }

    @Override
    public <V, A> O ofOne(Aggregator<V, A, O> aggregator, Event<V> event, long end) {
      return aggregator.extract(aggregator.of(event, Aggregator.NO_MARK));
    }
  }

  /** An aggregate for each grid's window with the same end. */
  record EachSize<O>(List<Grid> grids) implements SliceReader<O, List<O>> {
    @Override
    public RangeAggregate<List<O>> read(
        History<?, ?, O> events, int series, boolean repeats, long start, long end) {
      List<O> values = new ArrayList<>(grids.size());
      long count = -1;
      for (int i = 0; i < grids.size(); i++) {
        long from = grids.get(i).startOf(end);
        RangeAggregate<O> part = events.slide(series * grids.size() + i, from, end);
        values.add(part.value());
        count = from == start ? part.count() : count;
      }
      return new RangeAggregate<>(
          values, count < 0 ? events.count(start, end) : count, Aggregator.NO_MARK);
    }

    @Override
    public <V, A> List<O> ofOne(Aggregator<V, A, O> aggregator, Event<V> event, long end) {
      List<O> values = new ArrayList<>(grids.size());
      for (Grid grid : grids) {
        boolean holds = event.time() >= grid.startOf(end);
        values.add(
            aggregator.extract(
                holds ? aggregator.of(event, Aggregator.NO_MARK) : aggregator.empty()));
      }
      return values;
    }
  }
}
