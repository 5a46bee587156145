package dev.mullion.time;

import java.util.Arrays;

/** The times of the events that a stream will give next, as a queue. */
public final class Upcoming {
  /** How many are needed to judge a jump: the longest run of bad clocks, and what follows it. */
  public static final int NEEDED = Disorder.BAD_CLOCKS_IN_A_ROW + 100;

  private long[] times = new long[16];
  private int first;
  private int end;

  public void add(long time) {
    if (end == times.length) {
      times = Arrays.copyOfRange(times, first, first + Math.max(16, 2 * (end - first)));
      end -= first;
      first = 0;
    }
    times[end++] = time;
  }

  /** Removes the first time. */
  public long take() {
    return times[first++];
  }

  /** How many times may be looked at. Any past {@link #NEEDED} are hidden, so they sway nothing. */
  public int visible() {
    return Math.min(NEEDED, end - first);
  }

  public long get(int index) {
    return times[first + index];
  }
}
