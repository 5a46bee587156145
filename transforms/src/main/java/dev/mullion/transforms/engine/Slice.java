package dev.mullion.transforms.engine;

import org.apache.beam.sdk.annotations.Internal;

/**
 * A stretch of time, {@code [start, end)}, that no window's edge cuts.
 *
 * @param firstEnd the end of the first window that holds it
 * @param lastEnd the end of the last window that holds it
 */
@Internal
public record Slice(long start, long end, long firstEnd, long lastEnd) {
  public boolean holds(long time) {
    return start <= time && time < end;
  }
}
