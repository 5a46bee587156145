package dev.mullion.transforms;

import dev.mullion.transforms.event.Event;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/**
 * What a shard saves, because Flink's watermark starts again after a restore.
 *
 * @param watermark the highest that it has seen
 * @param lastExpiry the watermark beyond which all the windows that it let events into have expired
 */
record Progress(long watermark, long lastExpiry) {
  static Progress of(@Nullable KV<Long, Long> saved) {
    return saved == null
        ? new Progress(Event.MIN_TIME, Long.MIN_VALUE)
        : new Progress(saved.getKey(), saved.getValue());
  }

  KV<Long, Long> saved() {
    return KV.of(watermark, lastExpiry);
  }

  Progress seeing(long runnerWatermark) {
    return new Progress(Math.max(watermark, runnerWatermark), lastExpiry);
  }

  Progress admitting(long expiry) {
    return new Progress(watermark, Math.max(lastExpiry, expiry));
  }

  /** Whether a window may yet expire, which the saved watermark must then follow. */
  boolean mustFollow() {
    return watermark <= Math.min(lastExpiry, Event.MAX_TIME - 1);
  }
}
