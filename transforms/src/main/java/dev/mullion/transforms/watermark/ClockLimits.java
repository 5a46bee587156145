package dev.mullion.transforms.watermark;

import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.time.Duration;
import org.apache.beam.sdk.annotations.Internal;

/** How far a stream's times may stray, back and ahead, from the highest one that is trusted. */
@Internal
public interface ClockLimits extends Serializable {
  /** Every time is trusted. */
  long ANY_JUMP = Long.MAX_VALUE;

  /** So many events in a row may have a clock that is ahead, and make no other event late. */
  int BAD_CLOCKS_IN_A_ROW = 1_000;

  /** So many events in a row show where a stream is, and are no stragglers. */
  int EVENTS_TO_AGREE = 10;

  /** How far the watermark stays behind the highest trusted time. */
  long lagMillis();

  /** How far ahead of that time an event may be and still be trusted, or {@link #ANY_JUMP}. */
  long maxJumpMillis();

  /** The longest jump of a stream that states only its lag. */
  static long defaultJump(long lagMillis) {
    return Math.max(lagMillis, 60_000);
  }

  /** Whether {@code time} is further ahead of the wall clock than a good clock would be. */
  default boolean isInFuture(long time, long now) {
    return time - now > defaultJump(lagMillis());
  }

  /** The watermark when {@code highest} is the highest trusted time. */
  default long watermarkAt(long highest) {
    return highest - Math.min(lagMillis(), highest - Event.MIN_TIME);
  }

  default Duration lag() {
    return Duration.ofMillis(lagMillis());
  }
}
