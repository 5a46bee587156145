package dev.mullion.time;

import dev.mullion.transforms.event.Event;
import java.io.Serializable;

/**
 * Follows the times of one ordered stream whose next events can be looked at, such as a replayed
 * file. Its watermark is H - lag, where H is the highest trusted time so far.
 *
 * <p>So that a bad clock makes no good event late, a time more than {@code max_jump} ahead of H is
 * not trusted. Ten such times in a row suggest that the stream has moved on, and H becomes the
 * lowest of them, unless that would make one of the {@link Upcoming} events late. Until there is an
 * H every time counts as that far ahead, except that the first is trusted if the second is within
 * {@code max_jump} of it, and the stream does not go on to fall far behind both.
 *
 * <pre>
 * lag 5, max_jump 60
 * time            100  101  900  102   90
 * watermark seen    -   95   96   96   97
 * </pre>
 */
public final class WatermarkTracker {
  private static final long NO_TIME = Long.MIN_VALUE;
  private static final Upcoming NOTHING = new Upcoming();

  /**
   * So many events in a row overturn a stream's beginning even if they are no older than it. Fewer
   * are what a sender that was offline makes, and are late.
   */
  private static final int EVENTS_TO_RESTART = Upcoming.NEEDED - Disorder.BAD_CLOCKS_IN_A_ROW;

  /**
   * All that a tracker remembers, for a checkpoint.
   *
   * @param highest H, or {@code Long.MIN_VALUE} while no time is trusted
   * @param jumps how many of the latest times, in a row, were too far ahead
   * @param lowestJump the lowest of those
   * @param distrusted how many of the next times were found to belong to a bad clock's run
   */
  public record State(long highest, int jumps, long lowestJump, int distrusted)
      implements Serializable {
    public static final State INITIAL = new State(NO_TIME, 0, NO_TIME, 0);
  }

  private final Disorder disorder;
  private final long maxJump;
  private long highest;
  private int jumps;
  private long lowestJump;
  private int distrusted;
  private boolean hasLookedAhead;

  public WatermarkTracker(Disorder disorder) {
    this(disorder, State.INITIAL);
  }

  public WatermarkTracker(Disorder disorder, State state) {
    this.disorder = disorder;
    this.maxJump = disorder.maxJumpMillis();
    this.highest = state.highest();
    this.jumps = state.jumps();
    this.lowestJump = state.lowestJump();
    this.distrusted = state.distrusted();
  }

  /** Takes a time after which nothing is known, and returns the watermark which that event sees. */
  public long observe(long time) {
    return observe(time, NOTHING);
  }

  /** Takes a replay's next time, and returns the watermark which that event sees. */
  public long observe(long time, Upcoming next) {
    return observe(time, Event.MAX_TIME, Disorder.EVENTS_TO_AGREE, next);
  }

  /**
   * As {@link #observe}, for a live source that will fall silent after {@code next}. H never passes
   * the wall clock {@code now}, and one jump to a time before that is as good as ten.
   */
  public long observeLive(long time, long now, Upcoming next) {
    return observe(time, now, time <= now ? 1 : Disorder.EVENTS_TO_AGREE, next);
  }

  private long observe(long time, long now, int jumpsToTrust, Upcoming next) {
    if (distrusted > 0) {
      distrusted--;
      return watermark();
    }
    if (highest == NO_TIME && jumps == 1 && Math.abs(time - lowestJump) <= maxJump) {
      jumps++;
      judgeJumps(time, now, next);
      if (highest == NO_TIME) {
        return watermark();
      }
    }
    long seen = watermark();
    if (maxJump == Disorder.ANY_JUMP || (highest != NO_TIME && time - highest <= maxJump)) {
      trust(time, now);
    } else {
      lowestJump = jumps == 0 || jumpsToTrust == 1 ? time : Math.min(lowestJump, time);
      if (++jumps >= jumpsToTrust) {
        judgeJumps(time, now, next);
      }
    }
    return seen;
  }

  /** Trusts the latest jumps, of which {@code last} is one, as far as what comes next allows. */
  private void judgeJumps(long last, long now, Upcoming next) {
    hasLookedAhead = true;
    int fallsBackAt = fallsBackAt(last, next);
    if (fallsBackAt >= 0) {
      distrusted = fallsBackAt;
      jumps = 0;
      return;
    }
    long believed = lowestJump;
    if (highest != NO_TIME) {
      long before = watermark();
      long after = disorder.watermarkAt(lowestJump);
      for (int i = 0; i < next.visible(); i++) {
        long time = next.get(i);
        if (before <= time && time < after && time < believed) {
          believed = time;
          distrusted = i;
        }
      }
    }
    trust(believed, now);
  }

  /** Where in {@code next} the stream falls far behind the jumps, and stays there; or -1. */
  private int fallsBackAt(long last, Upcoming next) {
    boolean atStart = highest == NO_TIME;
    int enough = atStart ? EVENTS_TO_RESTART : Disorder.EVENTS_TO_AGREE;
    long watermark = watermark();
    long top = last;
    int behindTop = 0;
    int behindStart = 0;
    for (int i = 0; i < next.visible(); i++) {
      long time = next.get(i);
      behindTop = top - time > maxJump && time >= watermark ? behindTop + 1 : 0;
      if (behindTop == enough) {
        return i + 1 - behindTop;
      }
      behindStart = atStart && lowestJump - time > maxJump ? behindStart + 1 : 0;
      int from = i + 1 - behindStart;
      if (behindStart >= Math.min(Disorder.EVENTS_TO_AGREE, jumps + from)) {
        return from;
      }
      if (time > top && time - top <= maxJump) {
        top = time;
      }
    }
    return -1;
  }

  /** Whether any watermark so far has depended on what came next. */
  public boolean hasLookedAhead() {
    return hasLookedAhead;
  }

  /** H, or {@link Event#MIN_TIME} while no time is trusted. */
  public long highest() {
    return Math.max(highest, Event.MIN_TIME);
  }

  /** Never goes back, and is never above the watermark that the next event will see. */
  public long watermark() {
    return disorder.watermarkAt(highest());
  }

  public State state() {
    return new State(highest, jumps, lowestJump, distrusted);
  }

  private void trust(long time, long now) {
    highest = Math.max(highest, Math.min(time, now));
    jumps = 0;
  }
}
