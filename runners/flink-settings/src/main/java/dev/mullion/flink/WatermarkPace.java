package dev.mullion.flink;

import java.util.function.LongSupplier;

/**
 * Passes a live step's watermarks on less often while its shards cannot keep up. Each move makes a
 * shard write every key that it touched, so a few long moves are less work than many short ones.
 */
final class WatermarkPace {
  private static final long LONGEST_HOLD_MILLIS = 250;

  private final LongSupplier blockedMillis;
  private long passedAt;
  private long blockedWhenPassed;

  /** {@code blockedMillis} tells how long the task has waited for the shards, in all. */
  WatermarkPace(LongSupplier blockedMillis, long now) {
    this.blockedMillis = blockedMillis;
    this.passedAt = now;
  }

  /**
   * Whether to pass a watermark now. If not, ask again soon.
   *
   * @param isBlocked whether the task is waiting now, which Flink counts only afterwards
   */
  boolean passes(long now, boolean isBlocked) {
    long blocked = blockedMillis.getAsLong();
    long since = now - passedAt;
    boolean behind = isBlocked || 3 * (blocked - blockedWhenPassed) > since;
    if (behind && since >= 0 && since < LONGEST_HOLD_MILLIS) {
      return false;
    }
    passedAt = now;
    blockedWhenPassed = blocked;
    return true;
  }
}
