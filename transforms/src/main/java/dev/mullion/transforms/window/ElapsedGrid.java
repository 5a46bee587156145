package dev.mullion.transforms.window;

import dev.mullion.transforms.engine.Slice;

/** Windows of one elapsed length, starting at {@code origin} plus each multiple of a step. */
final class ElapsedGrid extends Grid {
  private final long size;
  private final long every;
  private final long origin;

  ElapsedGrid(long size, long every, long origin) {
    this.size = size;
    this.every = every;
    this.origin = origin;
  }

  @Override
  public long startOf(long end) {
    return end - size;
  }

  @Override
  public boolean overlaps() {
    return size > every;
  }

  @Override
  Slice findSlice(long time) {
    long lastStart = time - Math.floorMod(time - origin, every);
    long previousEnd = time - Math.floorMod(time - origin - size, every);
    return new Slice(
        Math.max(lastStart, previousEnd),
        Math.min(lastStart, previousEnd) + every,
        previousEnd + every,
        lastStart + size);
  }
}
