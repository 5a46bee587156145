package dev.mullion.transforms;

import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.engine.Slice;
import dev.mullion.transforms.engine.Slicing;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.window.Grid;
import org.jspecify.annotations.Nullable;

/**
 * Fixed, sliding, cumulating and global windows: those whose bounds do not depend on the events.
 *
 * @param fill how long after a key's last non-empty window its empty ones come out
 */
record TimeWindows<K, V, A, O, R>(
    String shape,
    Grid grid,
    long fill,
    Panes panes,
    Aggregator<V, A, O> aggregator,
    SliceReader<O, R> reader,
    boolean needsOrder)
    implements Operation<K, V, WindowResult<R>> {

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, WindowResult<R>> context) {
    return new TimeWindowMachine<>(this, context);
  }

  @Override
  public String describe() {
    return shape + (fill > 0 ? ", fill " + Times.format(fill) : "") + panes.describe();
  }

  @Override
  public long lateness() {
    return panes.lateness();
  }

  @Override
  public Verdict judge(long time, long watermark) {
    long closed = watermark - lateness();
    if (time >= closed) {
      return Verdict.TAKEN;
    }
    Slice slice = grid.sliceAt(time);
    if (slice.firstEnd() > closed) {
      return Verdict.TAKEN;
    }
    return slice.lastEnd() > closed ? Verdict.PARTLY_LATE : Verdict.LATE;
  }

  @Override
  public boolean takesOnArrival() {
    return panes.hasEarly();
  }

  @Override
  public boolean revises() {
    return panes.revises();
  }

  @Override
  public @Nullable Slicing<V, A> slicing() {
    return panes.hasEarly() ? null : new Slicing<>(aggregator, grid::sliceAt);
  }
}
