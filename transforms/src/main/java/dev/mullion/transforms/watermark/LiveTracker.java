package dev.mullion.transforms.watermark;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.mullion.transforms.event.Event;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Follows the times of one live stream, such as a Kafka partition, whose next events cannot be
 * known. Its watermark is H - lag, where H is the highest trusted time and never passes the wall
 * clock.
 *
 * <p>A time is trusted at once if it is at most {@code max_jump} ahead of H, plus the wall-clock
 * time for which a reader that is caught up has seen H stand still. Any other time, and the
 * stream's first, begins a <em>jump</em>, which waits. An event that the jump would make late
 * refutes it. It is believed once 1,000 more events, or a few seconds of a reader that is caught
 * up, have not.
 *
 * <pre>
 * lag 5s, max_jump 1m, H = 09:00:00
 * wall clock   09:10:00   09:10:01   09:10:02   09:10:03   09:10:08
 * event        09:00:01   09:10:01   09:00:02   09:03:00
 * H            09:00:01   09:00:01   09:00:02   09:00:02   09:03:00
 * </pre>
 */
@Internal
public final class LiveTracker {
  private static final long NO_TIME = Long.MIN_VALUE;

  /** How long a jump waits to be refuted, if the feed is not known to be slower. */
  private static final long PATIENCE_MILLIS = 5_000;

  /** The same for a jump to the present, which is what a sender that stamps its own time makes. */
  private static final long PATIENCE_WITH_THE_PRESENT_MILLIS = 20_000;

  private static final long LEAST_PAUSE_MILLIS = 1_000;
  private static final int PAUSES_TO_WAIT = 3;

  /** A reader counts as caught up for this long after it was last known to be. */
  private static final long CAUGHT_UP_MILLIS = 2_000;

  /** So many far older events, as the last before a silence, are where the stream really is. */
  private static final int LAST_WITNESSES = 3;

  /** A jump as a checkpoint holds it: the range of its times, and how many events it has had. */
  public record SavedJump(long lowest, long highest, long events) {}

  /**
   * What a checkpoint keeps, as JSON. Older checkpoints have a count of jumps in place of the list.
   *
   * @param highest H, or {@code Long.MIN_VALUE} while no time is trusted
   */
  @JsonIgnoreProperties({"jumps", "lowestJump"})
  public record State(long highest, @Nullable List<SavedJump> waiting) {
    public static final State INITIAL = new State(NO_TIME, List.of());
  }

  /** Times that are near each other, and too far ahead of all before them. */
  private static final class Jump {
    final long firstEvent;
    final long since;
    long lowest;
    long highest;
    boolean disputed;

    Jump(long time, long firstEvent, long since) {
      this.firstEvent = firstEvent;
      this.since = since;
      this.lowest = time;
      this.highest = time;
    }
  }

  private final ClockLimits disorder;
  private final long maxJump;

  /** In the order of both their times and their arrival. */
  private final Deque<Jump> jumps = new ArrayDeque<>();

  private long highest;
  private long roseAt;
  private long caughtUpAt = Event.MIN_TIME;

  /** Numbers the events that belong to jumps. */
  private long jumpEvents;

  /** How many of the latest events, in a row, were far behind the last jump. */
  private int stepsBack;

  /** By how many the live events stamped with the present outnumber those that stay with H. */
  private int presentLead;

  private long heardAt;
  private long delayAfterPause = NO_TIME;
  private long usualPause;

  public LiveTracker(ClockLimits disorder, State state, long now) {
    this.disorder = disorder;
    this.maxJump = disorder.maxJumpMillis();
    this.highest = state.highest();
    this.roseAt = now;
    this.heardAt = now;
    if (state.waiting() != null) {
      for (SavedJump saved : state.waiting()) {
        jumps.addLast(new Jump(saved.lowest(), -saved.events(), now));
        jumps.getLast().highest = saved.highest();
      }
    }
  }

  /** Takes the next event's time, read when the wall clock showed {@code now}. */
  public void observe(long time, long now) {
    if (now - heardAt >= LEAST_PAUSE_MILLIS) {
      notePause(now - heardAt, now - time);
    }
    heardAt = now;
    boolean live = now - caughtUpAt <= CAUGHT_UP_MILLIS;
    if (maxJump != ClockLimits.ANY_JUMP && !isInReach(time, live ? now : roseAt)) {
      addToJump(time, now);
      if (live
          && Math.abs(time - now) <= maxJump
          && ++presentLead > ClockLimits.BAD_CLOCKS_IN_A_ROW) {
        // The events that keep refuting the present are the ones with the bad clock.
        accept(time, now);
      }
    } else if (time >= watermark()) {
      accept(time, now);
    }
  }

  /** Every event that had been written when the wall clock showed {@code then} has been read. */
  public void caughtUp(long then) {
    caughtUpAt = then;
    while (!jumps.isEmpty()
        && stepsBack < LAST_WITNESSES
        && hasWaitedEnough(jumps.getFirst(), then)) {
      trust(jumps.removeFirst().highest, then);
    }
  }

  /** Whether all that waits is one event that is stamped with the present. */
  public boolean waitsWithOneEvent() {
    Jump last = jumps.peekLast();
    return last != null
        && eventsSince(last) == 1
        && !last.disputed
        && last.since - last.lowest <= maxJump;
  }

  /**
   * Tells of another partition, whose H is {@code time} and which was written to at {@code
   * writtenAt}. If that shows the feed going on far behind a lone event, the event waits for a
   * second one.
   */
  public void compareWith(long time, long writtenAt) {
    if (waitsWithOneEvent()) {
      Jump last = jumps.getLast();
      last.disputed = writtenAt - last.since >= LEAST_PAUSE_MILLIS && last.lowest - time > maxJump;
    }
  }

  /** H, or {@link Event#MIN_TIME} while no time is trusted. */
  public long highest() {
    return Math.max(highest, Event.MIN_TIME);
  }

  /** Never goes back. */
  public long watermark() {
    return disorder.watermarkAt(highest());
  }

  public State state() {
    return new State(
        highest,
        jumps.stream().map(j -> new SavedJump(j.lowest, j.highest, eventsSince(j))).toList());
  }

  private boolean isInReach(long time, long now) {
    return highest != NO_TIME && time - highest - Math.max(0, now - roseAt) <= maxJump;
  }

  private void accept(long time, long now) {
    if (!jumps.isEmpty()) {
      jumps.clear();
    }
    presentLead = presentLead > ClockLimits.BAD_CLOCKS_IN_A_ROW ? 0 : Math.max(0, presentLead - 1);
    trust(time, now);
  }

  private void addToJump(long time, long now) {
    if (!refute(time)) {
      return;
    }
    Jump last = jumps.peekLast();
    if (last == null || time - last.highest > maxJump) {
      jumps.addLast(new Jump(time, jumpEvents, now));
    } else {
      last.lowest = Math.min(last.lowest, time);
      last.highest = Math.max(last.highest, time);
      // A stream whose first event is from a slow clock must not be held to that clock.
      if (highest == NO_TIME && jumps.size() == 2 && eventsSince(jumps.getFirst()) == 2) {
        jumps.removeFirst();
      }
    }
    jumpEvents++;
    while (!jumps.isEmpty() && eventsSince(jumps.getFirst()) > ClockLimits.BAD_CLOCKS_IN_A_ROW) {
      trust(jumps.removeFirst().highest, now);
    }
  }

  /** Drops the jumps that {@code time} refutes. Returns false if it may be just a straggler. */
  private boolean refute(long time) {
    if (jumps.isEmpty()) {
      stepsBack = 0;
      return true;
    }
    Jump first = jumps.getFirst();
    Jump last = jumps.getLast();
    boolean beforeAll = highest == NO_TIME && first.lowest - time > maxJump;
    boolean withinLast = time >= last.lowest && last.highest - time > maxJump;
    if (beforeAll || withinLast) {
      if (++stepsBack < Math.min(ClockLimits.EVENTS_TO_AGREE, eventsSince(first))) {
        return false;
      }
      last.highest = time;
    }
    stepsBack = 0;
    while (!jumps.isEmpty() && time < disorder.watermarkAt(jumps.getLast().lowest)) {
      jumps.removeLast();
    }
    return true;
  }

  private boolean hasWaitedEnough(Jump jump, long now) {
    long events = eventsSince(jump);
    boolean inFuture = jump.lowest - now > maxJump;
    if ((inFuture && events < ClockLimits.EVENTS_TO_AGREE) || (jump.disputed && events == 1)) {
      return false;
    }
    boolean wasBehind = highest == NO_TIME ? events == 1 : jump.since - highest > maxJump;
    boolean toPresent = wasBehind && jump.since - jump.highest <= maxJump;
    long patience = toPresent ? PATIENCE_WITH_THE_PRESENT_MILLIS : PATIENCE_MILLIS;
    return now - jump.since >= Math.max(patience, PAUSES_TO_WAIT * usualPause)
        || isInReach(jump.lowest, now);
  }

  /**
   * A pause is usual if the feed is as far behind the wall clock after it as after the one before.
   * Those of someone who types old events are not.
   */
  private void notePause(long pause, long delay) {
    if (delayAfterPause != NO_TIME && Math.abs(delay - delayAfterPause) <= pause / 2) {
      usualPause = Math.max(pause, usualPause - usualPause / 8);
    }
    delayAfterPause = delay;
  }

  private long eventsSince(Jump jump) {
    return jumpEvents - jump.firstEvent;
  }

  private void trust(long time, long now) {
    long capped = Math.min(time, now);
    if (capped > highest) {
      highest = capped;
      roseAt = now;
    }
  }
}
