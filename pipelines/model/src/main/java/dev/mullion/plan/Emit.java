package dev.mullion.plan;

import java.time.Duration;

/**
 * When a per-event aggregate answers: its {@code emit} and {@code allowed_lateness}.
 *
 * @param lateness how far behind the watermark an immediate step takes an event
 */
public record Emit(boolean immediate, Duration lateness) {
  StateFingerprint addTo(StateFingerprint fingerprint) {
    return fingerprint
        .withIf(immediate, "emit", "immediate")
        .withIf(immediate, "allowed_lateness", lateness);
  }

  long lateFrom(long time) {
    return time + 1 + (immediate ? lateness.toMillis() : 0);
  }
}
