package dev.mullion.transforms.store;

import dev.mullion.transforms.event.Event;
import java.util.Arrays;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/**
 * One key's events as partial aggregates along an axis, time or count, from which any range can be
 * read. Every window and every trailing range is a range of one of these.
 */
@Internal
public final class History<V, A, O> {
  /** In place of a place that does not exist. */
  public static final long NONE = AggregateTree.NONE;

  /** Sees where each partial aggregate lies, and its mark. */
  public interface MarkVisitor {
    void visit(long place, long mark);
  }

  private static final Object[] NO_SLIDERS = {};

  private final Aggregator<V, A, O> aggregator;
  private final AggregateTree<A> tree;
  private @Nullable Object[] sliders = NO_SLIDERS;

  /** Whatever lies below this is forgotten, though the tree may not have freed it yet. */
  private long start = Long.MIN_VALUE;

  public History(Aggregator<V, A, O> aggregator, Pages pages) {
    this.aggregator = aggregator;
    this.tree = new AggregateTree<>(aggregator, pages);
  }

  /**
   * Adds an event at {@code place}. No range will ever start or end in {@code (sliceStart, place]},
   * so the event may share a partial aggregate with others there.
   */
  public void add(long sliceStart, long place, Event<V> event, long mark) {
    long key = keyFor(sliceStart, place);
    PartialAggregate<A> partial = isCovered(key) ? null : tree.edit(key);
    if (partial != null) {
      aggregator.add(partial, event, mark);
    } else {
      addAt(key, aggregator.of(event, mark));
    }
  }

  /** Adds, in the same way, a partial aggregate that the caller will not use again. */
  public void add(long sliceStart, long place, PartialAggregate<A> partial) {
    addAt(keyFor(sliceStart, place), partial);
  }

  private long keyFor(long sliceStart, long place) {
    if (aggregator.keepsValues() == null || sliceStart == place) {
      return sliceStart;
    }
    long nearest = tree.floorKey(place);
    PartialAggregate<A> partial =
        nearest >= sliceStart && nearest != NONE ? tree.edit(nearest) : null;
    return partial == null || aggregator.isFull(partial) ? place : nearest;
  }

  private void addAt(long key, PartialAggregate<A> partial) {
    for (int i = 0; i < sliders.length; i++) {
      Slider<A, O> slider = slider(i);
      if (slider != null && slider.covers(key)) {
        slider.added(key, partial);
      }
    }
    tree.add(key, partial);
  }

  private boolean isCovered(long key) {
    for (int i = 0; i < sliders.length; i++) {
      Slider<A, O> slider = slider(i);
      if (slider != null && slider.covers(key)) {
        return true;
      }
    }
    return false;
  }

  /** Reads {@code [from, to)} on its own. */
  public RangeAggregate<O> read(long from, long to) {
    PartialAggregate<A> total = aggregator.empty();
    if (aggregator.keepsValues() == null) {
      tree.summarize(Math.max(from, start), to, total);
    } else {
      tree.visit(
          Math.max(from, start),
          to,
          (key, partial) -> {
            aggregator.merge(total, partial);
            return true;
          });
    }
    return new RangeAggregate<>(aggregator.extract(total), total.count, total.mark);
  }

  /**
   * Reads {@code [from, to)} as the next of a series of overlapping ranges, paying only for how it
   * differs from the last. Each series has a small number of its own, from 0.
   */
  public RangeAggregate<O> slide(int series, long from, long to) {
    if (series >= sliders.length) {
      if (tree.isTiny() && aggregator.keepsValues() == null) {
        return read(from, to);
      }
      sliders = Arrays.copyOf(sliders, series + 1);
    }
    Slider<A, O> slider = slider(series);
    if (slider == null) {
      slider = new Slider<>(aggregator, tree);
      sliders[series] = slider;
    }
    return slider.read(Math.max(from, start), Math.max(to, start));
  }

  /** How many events lie in {@code [from, to)}. */
  public long count(long from, long to) {
    PartialAggregate<A> total = aggregator.empty();
    tree.summarize(Math.max(from, start), to, total);
    return total.count;
  }

  /** The first place at or after {@code place} that holds events, or {@link #NONE}. */
  public long firstFrom(long place) {
    return tree.ceilingKey(Math.max(place, start));
  }

  /** The last place before {@code place} that holds events, or {@link #NONE}. */
  public long lastBefore(long place) {
    long found = tree.floorKey(place - 1);
    return found < start ? NONE : found;
  }

  public void visitMarksFrom(long place, MarkVisitor visitor) {
    tree.visit(
        Math.max(place, start),
        Long.MAX_VALUE,
        (key, partial) -> {
          visitor.visit(key, partial.mark);
          return true;
        });
  }

  /** Forgets the events before {@code place}. None may be added there afterwards. */
  public void forgetBefore(long place) {
    if (place <= start) {
      return;
    }
    for (int i = 0; i < sliders.length; i++) {
      Slider<A, O> slider = slider(i);
      if (slider != null) {
        slider.dropBelow(place);
      }
    }
    start = place;
    tree.freeBelow(place);
  }

  /** Returns to being new, and frees every page. */
  public void clear() {
    tree.clear();
    for (int i = 0; i < sliders.length; i++) {
      Slider<A, O> slider = slider(i);
      if (slider != null) {
        slider.discard();
      }
    }
    sliders = NO_SLIDERS;
    start = Long.MIN_VALUE;
  }

  public void write(ByteSink out) {
    out.writeBoolean(start != Long.MIN_VALUE);
    if (start != Long.MIN_VALUE) {
      out.writeLong(start);
    }
    tree.write(out);
  }

  public void read(ByteSource in) {
    start = in.readBoolean() ? in.readLong() : Long.MIN_VALUE;
    tree.read(in);
  }

  @SuppressWarnings("unchecked") // Java has no generic arrays.
  private @Nullable Slider<A, O> slider(int series) {
    return (Slider<A, O>) sliders[series];
  }
}
