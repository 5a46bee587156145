package dev.mullion.benchmarks.stream;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/** A way to sum each key's values, stated apart from any engine. */
public sealed interface Summation extends Serializable {
  /** How many events it takes to fill a key's longest window or range. */
  long eventsToFill(Events events);

  /** Windows of {@code size} that start at each multiple of {@code every}; fixed if those match. */
  record Sliding(Duration size, Duration every) implements Summation {
    public long overlap() {
      return size.dividedBy(every);
    }

    @Override
    public long eventsToFill(Events events) {
      return eventsIn(size, events);
    }
  }

  /** Windows that end {@code gap} after their last event. */
  record Sessions(Duration gap) implements Summation {
    @Override
    public long eventsToFill(Events events) {
      return 2 * eventsIn(gap, events);
    }
  }

  /** At each {@code every}-th event of a key, its last {@code size}. */
  record Count(int size, int every) implements Summation {
    @Override
    public long eventsToFill(Events events) {
      return (long) size * events.keys();
    }
  }

  /** For each event, its key's events in each range back from it. The longest range comes last. */
  record Trailing(List<Duration> ranges) implements Summation {
    public Duration longest() {
      return ranges.get(ranges.size() - 1);
    }

    @Override
    public long eventsToFill(Events events) {
      return eventsIn(longest(), events);
    }

    /** Folds the next range's sum into one value for the checksum. Start from 0. */
    public static long fold(long folded, long sum) {
      return folded * 1_000_000_007L + sum;
    }
  }

  private static long eventsIn(Duration span, Events events) {
    return span.toMillis() * 1000 / events.stepMicros();
  }
}
