package dev.mullion.transforms;

import dev.mullion.transforms.engine.Times;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * When a per-event operation answers.
 *
 * @param immediate on arrival, and not when the watermark passes the event
 * @param lateness how far behind the watermark an event is still answered
 */
record Emission(boolean immediate, long lateness) implements Serializable {
  private static final Emission EXACT = new Emission(false, 0);

  /** The emission for a user's settings; {@code lateness} is null if none was given. */
  public static Emission of(boolean immediate, @Nullable Long lateness) {
    if (immediate) {
      return new Emission(true, lateness == null ? Running.DEFAULT_LATENESS.getMillis() : lateness);
    }
    if (lateness != null && lateness > 0) {
      throw new IllegalArgumentException(
          "an exact answer cannot be corrected, so allowed lateness (%s) needs immediate answers; to wait for stragglers, raise the source's lag"
              .formatted(Times.format(lateness)));
    }
    return EXACT;
  }

  /** In a batch every event has arrived before any is answered. */
  public Emission on(boolean isBatch) {
    return isBatch ? EXACT : this;
  }

  String describe() {
    return immediate ? ", immediate, allowed lateness " + Times.format(lateness) : "";
  }
}
