package dev.mullion.transforms.window;

import dev.mullion.transforms.engine.Slice;

/**
 * Fixed windows whose edges are the instants at which a changing clock shows a multiple of their
 * size. A reading shown twice makes two edges, and one that is skipped makes an edge at the skip.
 */
final class ClockGrid extends Grid {
  private final long size;
  private final long offset;
  private final LocalClock clock;

  ClockGrid(long size, long offset, LocalClock clock) {
    this.size = size;
    this.offset = offset;
    this.clock = clock;
  }

  @Override
  public long startOf(long end) {
    return sliceAt(end - 1).start();
  }

  @Override
  public boolean overlaps() {
    return false;
  }

  @Override
  Slice findSlice(long time) {
    long end = edgeAfter(time);
    return new Slice(edgeBy(time), end, end, end);
  }

  // These two loop, because a long window spans more clock changes than the stack has room for.
  private long edgeBy(long time) {
    while (true) {
      long edge = time - sinceMultiple(clock.readingAt(time));
      long change = clock.changeBy(time);
      if (edge >= change) {
        return edge;
      }
      if (isEdge(change)) {
        return change;
      }
      time = change - 1;
    }
  }

  private long edgeAfter(long time) {
    while (true) {
      long edge = time - sinceMultiple(clock.readingAt(time)) + size;
      long change = clock.changeAfter(time);
      if (edge < change) {
        return edge;
      }
      if (isEdge(change)) {
        return change;
      }
      time = change;
    }
  }

  /** Whether a clock change lands on a multiple, or jumps over one. */
  private boolean isEdge(long change) {
    long skipped = clock.offsetAt(change) - clock.offsetAt(change - 1);
    return sinceMultiple(clock.readingAt(change)) <= Math.max(skipped, 0);
  }

  private long sinceMultiple(long reading) {
    return Math.floorMod(reading - offset, size);
  }
}
