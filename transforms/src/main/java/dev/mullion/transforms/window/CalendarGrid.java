package dev.mullion.transforms.window;

import dev.mullion.transforms.engine.Slice;
import java.util.function.LongUnaryOperator;

/** Windows that start every so many local days or months, and end by the local clock. */
final class CalendarGrid extends Grid {
  private final Length size;
  private final Length every;
  private final long offset;
  private final LocalClock clock;

  CalendarGrid(Length size, Length every, long offset, LocalClock clock) {
    this.size = size;
    this.every = every;
    this.offset = offset;
    this.clock = clock;
  }

  @Override
  public long startOf(long end) {
    return start(lastEndedBy(end - 1) + 1);
  }

  @Override
  public boolean overlaps() {
    return !size.equals(every);
  }

  @Override
  Slice findSlice(long time) {
    long lastStarted = lastBy(time, this::start, 0);
    long lastEnded = lastEndedBy(time);
    return new Slice(
        Math.max(start(lastStarted), end(lastEnded)),
        Math.min(start(lastStarted + 1), end(lastEnded + 1)),
        end(lastEnded + 1),
        end(lastStarted));
  }

  private long lastEndedBy(long time) {
    return lastBy(time, this::end, size.approximateMillis());
  }

  /** The last window whose {@code edge} is at or before {@code time}: a guess, then corrected. */
  private long lastBy(long time, LongUnaryOperator edge, long edgeAfterStart) {
    long index = Math.floorDiv(time - offset - edgeAfterStart, every.approximateMillis());
    while (edge.applyAsLong(index + 1) <= time) {
      index++;
    }
    while (edge.applyAsLong(index) > time) {
      index--;
    }
    return index;
  }

  private long start(long index) {
    return clock.timeOf(midnight(index) + offset);
  }

  private long end(long index) {
    return clock.timeOf(LocalClock.plus(midnight(index), size, 1) + offset);
  }

  private long midnight(long index) {
    return LocalClock.plus(LocalClock.originFor(every), every, index);
  }
}
