package dev.mullion.advise;

import dev.mullion.time.Disorder;
import dev.mullion.time.Upcoming;
import dev.mullion.time.WatermarkTracker;
import dev.mullion.transforms.event.Event;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * Replays a source at many lags at once, with the watermark rule that a run uses, and counts what
 * would be late at each.
 */
final class LagTable {

  private final long[] lags;
  private final LongFunction<Disorder> disorderAt;
  private final Map<Long, WatermarkTracker[]> trackers = new HashMap<>();

  /** By lag: the watermark that the latest event saw. */
  private final long[] watermarks;

  private final long[] behind;
  private final long[][] lateByBranch;

  LagTable(long[] lags, LongFunction<Disorder> disorderAt, int branches) {
    this.lags = lags;
    this.disorderAt = disorderAt;
    watermarks = new long[lags.length];
    behind = new long[lags.length];
    lateByBranch = new long[branches][lags.length];
  }

  /** Takes the next event of {@code partition}, which has a watermark of its own. */
  void observe(long partition, long time, Upcoming next) {
    WatermarkTracker[] atLag = trackers.computeIfAbsent(partition, absent -> newTrackers());

    for (int i = 0; i < lags.length; i++) {
      watermarks[i] = atLag[i].observe(time, next);
      behind[i] += time < watermarks[i] ? 1 : 0;
    }
  }

  private WatermarkTracker[] newTrackers() {
    return Arrays.stream(lags)
        .mapToObj(lag -> new WatermarkTracker(disorderAt.apply(lag)))
        .toArray(WatermarkTracker[]::new);
  }

  /**
   * Counts the latest event's {@code rows} in a branch, wherever it saw {@code lateFrom} or more.
   */
  void judge(int branch, long lateFrom, int rows) {
    for (int i = 0; i < lags.length; i++) {
      lateByBranch[branch][i] += watermarks[i] >= lateFrom ? rows : 0;
    }
  }

  /** The highest trusted time before the latest event, or {@link Event#MIN_TIME}. */
  long trustedTime() {
    return watermarks[0];
  }

  int size() {
    return lags.length;
  }

  long lag(int row) {
    return lags[row];
  }

  long behind(int row) {
    return behind[row];
  }

  long late(int branch, int row) {
    return lateByBranch[branch][row];
  }

  /** Whether a lag does better, anywhere, than the one before it. */
  boolean differsFromShorter(int row) {
    return behind[row] != behind[row - 1]
        || Arrays.stream(lateByBranch).anyMatch(late -> late[row] != late[row - 1]);
  }

  /** Whether some lag leaves more events behind than a shorter one. */
  boolean worsens() {
    return IntStream.range(1, lags.length).anyMatch(row -> behind[row] > behind[row - 1]);
  }

  OptionalInt firstWithAtMost(long eventsBehind) {
    for (int row = 0; row < lags.length; row++) {
      if (behind[row] <= eventsBehind) {
        return OptionalInt.of(row);
      }
    }
    return OptionalInt.empty();
  }
}
