package dev.mullion.time;

import dev.mullion.job.Settings;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.time.Duration;

/**
 * How far out of order a stream's events may be.
 *
 * @param lagMillis how far the watermark stays behind the highest trusted time
 * @param maxJumpMillis how far ahead of that time an event may be and still be trusted, or {@link
 *     #ANY_JUMP}
 */
public record Disorder(long lagMillis, long maxJumpMillis) implements Serializable {
  /** Every time is trusted. */
  public static final long ANY_JUMP = Long.MAX_VALUE;

  /** So many events in a row may have a clock that is ahead, and make no other event late. */
  static final int BAD_CLOCKS_IN_A_ROW = 1_000;

  /** So many events in a row show where a stream is, and are no stragglers. */
  public static final int EVENTS_TO_AGREE = 10;

  private static final long LEAST_DEFAULT_JUMP_MILLIS = 60_000;

  /** Reads a source's {@code lag}, which it must state, and {@code max_jump}. */
  public static Disorder read(Settings source) {
    if (!source.has("lag")) {
      throw source.error(
          source.name()
              + " is a stream, so it needs \"lag\": how long to wait for events that are out of"
              + " order; add, say, lag: 10s, then let mullion advise measure it");
    }
    return withLag(source, source.require("lag").duration().toMillis());
  }

  /** What the source's {@code max_jump}, or its default, makes of another lag. */
  public static Disorder withLag(Settings source, long lag) {
    long maxJump =
        source
            .find("max_jump")
            .map(jump -> jump.durationOrNever().map(Duration::toMillis).orElse(ANY_JUMP))
            .orElse(Math.max(lag, LEAST_DEFAULT_JUMP_MILLIS));
    return new Disorder(lag, maxJump);
  }

  /** Whether {@code time} is further ahead of the wall clock than a good clock would be. */
  public boolean isInFuture(long time, long now) {
    return time - now > Math.max(lagMillis, LEAST_DEFAULT_JUMP_MILLIS);
  }

  /** The watermark when {@code highest} is the highest trusted time. */
  long watermarkAt(long highest) {
    return highest - Math.min(lagMillis, highest - Event.MIN_TIME);
  }

  public Duration lag() {
    return Duration.ofMillis(lagMillis);
  }
}
