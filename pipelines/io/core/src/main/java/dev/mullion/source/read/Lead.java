package dev.mullion.source.read;

import dev.mullion.source.read.SplitReader.Unread;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * How many events one part of a backlog has given that are ahead of the slowest part. Those are the
 * events that swell state, so they are what is limited: a limit in event time would be too tight
 * for a sparse stream and too loose for a dense one.
 */
final class Lead {
  /** Parts this close in event time are level, however many events lie between them. */
  private static final long LEVEL_MILLIS = 5_000;

  /** The part as it stood after each read that is still ahead, oldest first. */
  private final Deque<Unread> ahead = new ArrayDeque<>();

  private long eventsNotAhead;
  private long events;
  private long movedAt;
  private boolean waits;
  private boolean hasWaited;
  private long firstWaitAt;
  private long firstWaitWatermark;

  Lead(Unread part, long now) {
    events = part.events();
    eventsNotAhead = events;
    movedAt = now;
  }

  /** Takes the part as it stands now, and says whether it gets on, or would if it were let. */
  boolean isUnderWay(Unread part, long now) {
    if (part.events() != events) {
      events = part.events();
      ahead.addLast(part);
      movedAt = now;
    } else if (waits) {
      movedAt = now;
    }
    return now - movedAt < BacklogBoard.PATIENCE_MILLIS;
  }

  /** Whether the part has given more than {@code allowed} events ahead of {@code slowest}. */
  boolean mustWait(Unread part, long slowest, long allowed, long now) {
    while (!ahead.isEmpty()
        && (ahead.getFirst().watermark() - LEVEL_MILLIS <= slowest
            || events - ahead.getFirst().events() > allowed)) {
      eventsNotAhead = ahead.removeFirst().events();
    }
    hasWaited &= !ahead.isEmpty();
    waits = events - eventsNotAhead > allowed && !wouldLoseGround(part, now);
    return waits;
  }

  /**
   * A part that waits still keeps pace with the wall clock. So whatever the others do, it falls no
   * further behind the present, and its topic's retention does not gain on it.
   */
  private boolean wouldLoseGround(Unread part, long now) {
    if (!hasWaited) {
      hasWaited = true;
      firstWaitAt = now;
      firstWaitWatermark = part.watermark();
    }
    return part.watermark() - firstWaitWatermark < now - firstWaitAt;
  }
}
