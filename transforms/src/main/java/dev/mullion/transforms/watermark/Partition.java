package dev.mullion.transforms.watermark;

import dev.mullion.transforms.event.Event;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/** What a reader knows of one of its partitions: how far it is read, its times and its silence. */
@Internal
public final class Partition {
  /** For how long a partition may give only late events and still hold, however long idle is. */
  private static final long ONLY_LATE_MILLIS = 60_000;

  /**
   * What a checkpoint keeps of a partition.
   *
   * @param next the offset of the next record to read
   * @param blank whether it is known never to have had an event that was on time
   * @param latest the highest time read that was not in the future; older checkpoints lack it
   */
  public record Saved(long next, boolean blank, LiveTracker.State times, @Nullable Long latest) {
    public static Saved unread(long next, boolean blank) {
      return new Saved(next, blank, LiveTracker.State.INITIAL, Event.MIN_TIME);
    }
  }

  /**
   * A survey that the partition has yet to be read up to.
   *
   * @param others where the watermark may go if nothing before {@code end} is on time
   */
  private record Round(long end, long askedAt, long others) {}

  final LiveTracker times;
  long next;
  boolean finished;
  long watermarkWhenAsked = Event.MIN_TIME;

  /** Whether its clock is so far behind the other partitions' that its events count as late. */
  boolean stuck;

  private final TopicWatermark.Rules rules;
  private boolean blank;
  private long latest;
  private long events;
  private long heardAt;
  private long onTimeAt;
  private long silentSince;
  private long lateSince = TopicWatermark.NEVER;
  private @Nullable Round round;

  Partition(Saved saved, TopicWatermark.Rules rules, long now) {
    this.rules = rules;
    times = new LiveTracker(rules.disorder(), saved.times(), now);
    next = saved.next();
    blank = saved.blank();
    latest = saved.latest() == null ? times.highest() : saved.latest();
    heardAt = now;
    onTimeAt = now;
    silentSince = now;
  }

  /** Takes an event, which is {@code late} if it is behind the reader's watermark. */
  void event(long time, boolean late, long now) {
    if (!late && !stuck) {
      blank = false;
      onTimeAt = now;
      silentSince = now;
      lateSince = TopicWatermark.NEVER;
    } else if (!stuck && !blank && time > latest && now - heardAt >= rules.idleMillis()) {
      // A producer that is back with a backlog gets one idle in which to catch up.
      silentSince = now;
      lateSince = now;
    } else {
      lateSince = Math.min(lateSince, now);
    }
    if (time > latest && !rules.disorder().isInFuture(time, now)) {
      latest = time;
    }
    events++;
    heardAt = now;
    times.observe(time, now);
  }

  /** Whether, at {@code then}, it had given nothing on time for long enough to be left out. */
  boolean isSilent(long then) {
    return blank
        || then - silentSince >= rules.idleMillis()
        || heardAt - lateSince >= ONLY_LATE_MILLIS;
  }

  /** Its records are left unread on purpose, which is no silence. */
  void paused(long now) {
    if (!isSilent(now)) {
      silentSince = now;
    }
  }

  /** It has never had a record, so unless it has given an event there is none to wait for. */
  void foundEmpty() {
    blank |= events == 0;
  }

  long events() {
    return events;
  }

  /** The topic moves again, having stood still since {@code pausedAt}. */
  void topicResumed(long pausedAt, long now) {
    if (pausedAt - onTimeAt < rules.idleMillis()) {
      silentSince = now;
    }
  }

  /**
   * Takes a survey's answer, and returns how far the watermark may go if the partition is silent. A
   * busy partition is never read to its very end, so an earlier survey's will do.
   */
  long surveyed(long end, long askedAt, long others) {
    Round newest = new Round(end, askedAt, others);
    Round due = next >= end || round == null ? newest : round;
    if (next < due.end()) {
      round = due;
      return watermarkWhenAsked;
    }
    round = next < end ? newest : null;
    times.caughtUp(due.askedAt());
    return Math.max(watermarkWhenAsked, due.others());
  }

  TopicWatermark.Head head() {
    return new TopicWatermark.Head(times.highest(), watermarkWhenAsked, events);
  }

  Saved save() {
    return new Saved(next, blank, times.state(), latest);
  }
}
