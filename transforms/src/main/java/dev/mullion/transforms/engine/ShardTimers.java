package dev.mullion.transforms.engine;

import static dev.mullion.transforms.engine.KeyMachine.NEVER;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.runner.ProvenWatermark;
import dev.mullion.transforms.runner.RunnerKind;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import org.jspecify.annotations.Nullable;

/**
 * A shard's two timers, and how far they let the output watermark go. What is set is kept in the
 * header, so that a timer is set again only when it must move.
 */
final class ShardTimers {
  /** How often a step on the wall clock moves its output watermark. */
  private static final long TICK_MILLIS = 1_000;

  private final Plan<?, ?, ?> plan;
  private long watermarkTime = NEVER;
  private long hold = NEVER;
  private long wallClockTime = NEVER;

  /** The highest that the shard has let the output watermark go. */
  private long released = Event.MIN_TIME;

  /** Null unless the plan searches for the watermark. */
  private final @Nullable ProvenWatermark proven;

  ShardTimers(Plan<?, ?, ?> plan) {
    this.plan = plan;
    this.proven = plan.searchesForWatermark() ? new ProvenWatermark() : null;
  }

  /** All that is known of the runner's watermark, in a call whose timer proves {@code passed}. */
  long inputWatermark(long passed, ShardHost.Call call) {
    if (proven != null) {
      if (passed != Event.MIN_TIME) {
        proven.fired(passed - 1);
      }
      return proven.watermark();
    }
    // A bounded input's watermark means nothing, and in Flink's batch mode it is never updated.
    boolean readable = !plan.isBatch() && plan.runner() != RunnerKind.PORTABLE;
    return readable ? Math.max(passed, call.watermark()) : passed;
  }

  void hinted(long time) {
    if (proven != null) {
      proven.hinted(time);
    }
  }

  /**
   * Begins a call, and returns its output's timestamp, which the output watermark has not passed.
   */
  long beginCall(long runnerWatermark) {
    if (plan.runner() == RunnerKind.PORTABLE && !plan.isBatch()) {
      // The runner's watermark may be anywhere ahead, so only the hold says where the output is.
      released = hold == NEVER ? released : Math.max(released, hold);
      return released;
    }
    // A shard that was never called holds nothing, but an opened one may have held for it.
    boolean heldByAnother = hold == NEVER && plan.sharesHold() && plan.shardsToOpen() > 0;
    long held = heldByAnother ? runnerWatermark - plan.outputDelay() : hold;
    released = Math.max(released, Times.clamp(Math.min(runnerWatermark, held)));
    return released;
  }

  void forgetWatermarkTimer() {
    watermarkTime = NEVER;
  }

  void forgetWallClockTimer() {
    wallClockTime = NEVER;
  }

  /** Ends a call, after the shard's commit. */
  void set(Shard<?, ?, ?> shard, boolean awaitsWatermark, ShardHost.Call call) {
    if (plan.stampsOnArrival()) {
      followWallClock(shard, call);
      return;
    }
    if (proven != null) {
      followProofs(shard, proven, call);
    } else {
      followWatermark(shard, awaitsWatermark, call);
    }
    setAlarm(shard.nextAlarm(), call);
  }

  /** An event that only the runner's watermark has passed is taken, so the hold never lifts. */
  private void followProofs(Shard<?, ?, ?> shard, ProvenWatermark input, ShardHost.Call call) {
    long due = shard.nextDue();
    long time =
        input.nextTimer(due == NEVER ? Event.MAX_TIME : Times.clamp(due + plan.inputDelay()));
    long newHold = Times.clamp(input.watermark() - (plan.unbatched() ? plan.outputDelay() : 0));
    if (plan.holdsUntilEnd() && !shard.isEmpty()) {
      newHold = Math.min(newHold, released);
    }
    setWatermarkTimer(time, newHold, call);
  }

  private void followWatermark(Shard<?, ?, ?> shard, boolean awaits, ShardHost.Call call) {
    long due = Math.min(shard.nextDue(), followsEveryMove(shard) ? shard.watermark() : NEVER);
    // There is always a timer, at the end of time if no sooner, so that the header goes too.
    long time = Event.MAX_TIME;
    if (awaits) {
      time = Event.MIN_TIME;
    } else if (!plan.isBatch() && due != NEVER) {
      time = Times.clamp(due + plan.inputDelay());
    }
    // The DirectRunner's watermark stops at the last instant on its way to the end.
    boolean aboutToEnd = plan.unbatched() && shard.watermark() >= Event.MAX_TIME;
    long newHold = time;
    if ((plan.holdsUntilEnd() || aboutToEnd) && !shard.isEmpty()) {
      newHold = Math.min(time, released);
    } else if (plan.unbatched() && time < Event.MAX_TIME) {
      newHold = Times.clamp(time - plan.outputDelay());
    }
    setWatermarkTimer(time, newHold, call);
  }

  /**
   * With allowed lateness, an event behind the watermark may come for a key with no state, so the
   * hold never lifts. A result that waits for the end of input cannot hold an endless stream back,
   * and comes out at the last watermark before that end.
   */
  private boolean followsEveryMove(Shard<?, ?, ?> shard) {
    Operation<?, ?, ?> operation = plan.operation();
    return plan.unbatched()
        && (operation.lateness() > 0
            || (operation.outputDelay() == Operation.UNTIL_END && !shard.isEmpty()));
  }

  /**
   * Holds the watermark at the wall clock's last tick. The hold is on the event-time timer, because
   * the DirectRunner loses that of a wall-clock timer just before the input ends.
   */
  private void followWallClock(Shard<?, ?, ?> shard, ShardHost.Call call) {
    long tick = shard.watermark() - Math.floorMod(shard.watermark(), TICK_MILLIS);
    long newHold =
        Times.clamp(tick - (plan.unbatched() ? plan.outputDelay() : Plan.WALL_CLOCK_SHIFT));
    if (plan.holdsUntilEnd() && !shard.isEmpty()) {
      newHold = Math.min(newHold, released);
    }
    // The DirectRunner lifts a hold only when its timer fires, so that is made due at once.
    // The portable harness refuses a timer that is due before its hold.
    boolean dueAtOnce = newHold > hold && plan.runner() != RunnerKind.PORTABLE;
    long time = dueAtOnce ? Event.MIN_TIME : Math.min(watermarkTime, Event.MAX_TIME);
    setWatermarkTimer(time, newHold, call);

    // A timer fires once the clock has passed its time.
    long nextTick = tick + TICK_MILLIS - 1;
    setAlarm(Math.min(nextTick, Math.min(shard.nextDue(), shard.nextAlarm())), call);
  }

  private void setWatermarkTimer(long time, long newHold, ShardHost.Call call) {
    if (time != watermarkTime || newHold != hold) {
      call.setWatermarkTimer(time, newHold);
      watermarkTime = time;
      hold = newHold;
    }
  }

  private void setAlarm(long time, ShardHost.Call call) {
    if (time < wallClockTime) {
      call.setWallClockTimer(Times.clamp(time));
      wallClockTime = time;
    }
  }

  void write(ByteSink out) {
    Times.write(watermarkTime, out);
    Times.write(hold, out);
    Times.write(wallClockTime, out);
    out.writeLong(released);
    if (proven != null) {
      proven.write(out);
    }
  }

  void read(ByteSource in, int formatVersion) {
    watermarkTime = Times.read(in);
    hold = Times.read(in);
    wallClockTime = Times.read(in);
    released = formatVersion == 1 ? Event.MIN_TIME : in.readLong();
    if (proven != null) {
      proven.read(in);
    }
  }
}
