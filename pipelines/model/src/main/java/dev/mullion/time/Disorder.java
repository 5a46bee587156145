package dev.mullion.time;

import dev.mullion.job.Settings;
import dev.mullion.transforms.watermark.ClockLimits;
import java.time.Duration;

/**
 * How far out of order a stream's events may be, as its source states it. Savepoints hold this
 * class's name and fields.
 *
 * @param lagMillis how far the watermark stays behind the highest trusted time
 * @param maxJumpMillis how far ahead of that time an event may be and still be trusted, or {@link
 *     #ANY_JUMP}
 */
public record Disorder(long lagMillis, long maxJumpMillis) implements ClockLimits {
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
            .orElse(ClockLimits.defaultJump(lag));
    return new Disorder(lag, maxJump);
  }
}
