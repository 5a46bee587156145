package dev.mullion.transforms.window;

import dev.mullion.transforms.engine.Slice;
import org.jspecify.annotations.Nullable;

/** Each fixed window so far, at every step within it and at its end. */
final class CumulatingGrid extends Grid {
  private final Grid periods;
  private final Length every;
  private final LocalClock clock;

  /** The steps as fixed windows, if they fit a period evenly. If not, each period counts anew. */
  private final @Nullable Grid evenSteps;

  CumulatingGrid(Grid periods, @Nullable Grid evenSteps, Length every, LocalClock clock) {
    this.periods = periods;
    this.evenSteps = evenSteps;
    this.every = every;
    this.clock = clock;
  }

  @Override
  public long startOf(long end) {
    return periods.sliceAt(end - 1).start();
  }

  @Override
  public boolean overlaps() {
    return true;
  }

  @Override
  Slice findSlice(long time) {
    Slice period = periods.sliceAt(time);
    Slice step = (evenSteps != null ? evenSteps : stepsFrom(period.start())).sliceAt(time);
    long end = Math.min(step.end(), period.end());
    return new Slice(Math.max(step.start(), period.start()), end, end, period.end());
  }

  private Grid stepsFrom(long start) {
    if (!every.isWholeDays()) {
      return new ElapsedGrid(every.millis(), every.millis(), start);
    }
    return new CalendarGrid(
        every, every, clock.readingAt(start) - LocalClock.originFor(every), clock);
  }
}
