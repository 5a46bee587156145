package dev.mullion.transforms.watermark;

import java.util.List;
import org.apache.beam.sdk.annotations.Internal;

/** Where the times of another reader's partition stand, judged by its last records. */
@Internal
public final class PeekedPartition {
  /** Enough that the highest time is among them, or is not far ahead of them. */
  private static final int HEAD_RECORDS = 50;

  private final LiveTracker times;
  private long upTo;
  private long events;

  public PeekedPartition(ClockLimits limits, long now) {
    times = new LiveTracker(limits, LiveTracker.State.INITIAL, now);
  }

  /** The offset from which to read, if the partition can be read up to {@code end}. */
  public long unseenFrom(long end) {
    return Math.max(end - HEAD_RECORDS, upTo);
  }

  /** Takes the times of the events from {@link #unseenFrom} to {@code end}. */
  public TopicWatermark.Head headAfter(List<Long> unseen, long end, long now) {
    unseen.forEach(time -> times.observe(time, now));
    events += unseen.size();
    upTo = end;
    times.caughtUp(now);
    return new TopicWatermark.Head(times.highest(), times.watermark(), events);
  }
}
