package dev.mullion.source.kafka;

import dev.mullion.transforms.event.Event;
import java.time.Duration;
import java.util.List;

/** Bounds the times of the events that a run skips in one partition, by those around the cut. */
final class SkippedTimes {
  /** An event this far behind its neighbours has a clock that was reset, and proves nothing. */
  private static final long RESET_MILLIS = Duration.ofDays(365).toMillis();

  private SkippedTimes() {}

  /**
   * A time that no skipped event is after, if no event is more than {@code lag} out of order.
   *
   * @param before the times of the last skipped events that can still be read, in offset order
   * @param complete whether those are all that are skipped
   * @param after the times of the first events that the run reads
   * @param now the wall clock, which is all that is known of a partition with no records left
   */
  static long latest(List<Long> before, boolean complete, List<Long> after, long lag, long now) {
    long known = before.stream().mapToLong(Long::longValue).max().orElse(Event.MIN_TIME);
    if (complete) {
      return known;
    }
    List<Long> following = before.isEmpty() ? after : before;
    return Math.max(known, following.isEmpty() ? now : earliest(following, lag) + lag);
  }

  /** The earliest of {@code times}, leaving out bad clocks at their start and late events. */
  private static long earliest(List<Long> times, long lag) {
    long median = times.stream().sorted().toList().get(times.size() / 2);
    long highest = Event.MIN_TIME;
    long earliest = median;
    for (long time : times) {
      if (time - median <= lag && median - time <= RESET_MILLIS && highest - time <= lag) {
        highest = Math.max(highest, time);
        earliest = Math.min(earliest, time);
      }
    }
    return earliest;
  }
}
