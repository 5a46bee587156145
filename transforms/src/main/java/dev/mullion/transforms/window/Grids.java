package dev.mullion.transforms.window;

import dev.mullion.transforms.engine.Times;
import java.time.ZoneId;
import org.apache.beam.sdk.annotations.Internal;

/** Picks the {@link Grid} for a window's settings, and refuses those that make none. */
@Internal
public final class Grids {
  /** The most windows that one event may be in, and the most empty ones that it may cause. */
  private static final long MAX_WINDOWS = 1_000_000;

  private Grids() {}

  public static Grid fixed(Length size, long offset, ZoneId zone) {
    LocalClock clock = new LocalClock(zone);
    if (size.isWholeDays() || clock.neverChanges()) {
      return sliding(size, size, offset, zone);
    }
    return new ClockGrid(size.millis(), offset, clock);
  }

  public static Grid sliding(Length size, Length every, long offset, ZoneId zone) {
    requireStep(size, every);
    if (size.isMonths() != every.isMonths()) {
      throw new IllegalArgumentException(
          "size (%s) and every (%s) must both be in months, or neither, since months differ in length; for a rolling month use 30d"
              .formatted(size, every));
    }
    LocalClock clock = new LocalClock(zone);
    if (every.isMonths() || (every.isWholeDays() && !clock.neverChanges())) {
      return new CalendarGrid(size, every, offset, clock);
    }
    long origin = LocalClock.originFor(every) + offset - clock.standardOffset();
    return new ElapsedGrid(size.millis(), every.millis(), origin);
  }

  public static Grid cumulating(Length size, Length every, long offset, ZoneId zone) {
    requireStep(size, every);
    boolean even = every.divides(size);
    if (every.isMonths() && !even) {
      throw new IllegalArgumentException(
          "every (%s) is in months, so size (%s) must be a whole number of them"
              .formatted(every, size));
    }
    long stepOffset = offset + LocalClock.originFor(size) - LocalClock.originFor(every);
    Grid evenSteps = even ? fixed(every, stepOffset, zone) : null;
    return new CumulatingGrid(fixed(size, offset, zone), evenSteps, every, new LocalClock(zone));
  }

  public static Grid global() {
    return new GlobalGrid();
  }

  private static void requireStep(Length size, Length every) {
    requireStep(
        size.approximateMillis(),
        every.approximateMillis(),
        size,
        every,
        "for windows that do not overlap use a fixed window");
  }

  /** Checks one of several sizes, whose windows must start at the edges of shared slices. */
  public static void requireMultiple(Length size, Length every) {
    if (size.isMonths() != every.isMonths() || !every.divides(size)) {
      throw new IllegalArgumentException(
          "each of several sizes must be a multiple of every (%s), and %s is not; choose an every that divides them all"
              .formatted(every, size));
    }
  }

  /** Checks a fill against the step between windows, which the setting {@code stepName} gives. */
  public static void requireFill(long fill, String stepName, Length step) {
    if (fill / step.approximateMillis() > MAX_WINDOWS) {
      throw new IllegalArgumentException(
          "fill (%s) must not exceed 1,000,000 times %s (%s), since one event would cause that many empty windows; use a fill of at most %s, or a longer %s"
              .formatted(
                  Times.format(fill),
                  stepName,
                  step,
                  Times.format(step.approximateMillis() * MAX_WINDOWS),
                  stepName));
    }
  }

  /** Checks a size against its step, in any one unit. */
  public static void requireStep(
      long size, long every, Object sizeText, Object everyText, String fix) {
    if (every > size) {
      throw new IllegalArgumentException(
          "every (%s) must not exceed size (%s), or events would fall between windows; %s"
              .formatted(everyText, sizeText, fix));
    }
    if ((size - 1) / every >= MAX_WINDOWS) {
      throw new IllegalArgumentException(
          "size (%s) must not exceed 1,000,000 times every (%s); use a longer every"
              .formatted(sizeText, everyText));
    }
  }
}
