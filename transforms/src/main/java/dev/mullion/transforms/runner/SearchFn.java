package dev.mullion.transforms.runner;

import dev.mullion.transforms.event.Event;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.state.TimerMap;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Follows the watermark up a {@link TimerLadder}, and tells every shard after each round.
 *
 * <p>A round begins on a wall-clock timer. Runners fire event-time timers in order, new ones among
 * them, so a rung that set the next ones would climb a millisecond at a time.
 */
@SuppressWarnings("UnusedVariable") // Beam reads the specs by reflection.
final class SearchFn<T> extends DoFn<KV<Integer, Integer>, KV<Integer, T>> {
  private static final String FOUND = "found";
  private static final String LAST_ROUND = "lastRound";
  private static final String RUNGS = "rungs";
  private static final String NEXT_ROUND = "nextRound";
  private static final String END = "end";

  /** The watermark so far. It is empty after the end of input. */
  @StateId(FOUND)
  private final StateSpec<ValueState<Long>> foundSpec = StateSpecs.value(VarLongCoder.of());

  @StateId(LAST_ROUND)
  private final StateSpec<ValueState<Long>> lastRoundSpec = StateSpecs.value(VarLongCoder.of());

  @TimerFamily(RUNGS)
  private final TimerSpec rungsSpec = TimerSpecs.timerMap(TimeDomain.EVENT_TIME);

  @TimerId(NEXT_ROUND)
  private final TimerSpec nextRoundSpec = TimerSpecs.timer(TimeDomain.PROCESSING_TIME);

  @TimerId(END)
  private final TimerSpec endSpec = TimerSpecs.timer(TimeDomain.EVENT_TIME);

  private final int shards;
  private final @Nullable T hint;

  SearchFn(int shards, @Nullable T hint) {
    this.shards = shards;
    this.hint = hint;
  }

  @ProcessElement
  public void start(
      @StateId(FOUND) ValueState<Long> found,
      @StateId(LAST_ROUND) ValueState<Long> lastRound,
      @TimerFamily(RUNGS) TimerMap rungs,
      @TimerId(END) Timer end,
      OutputReceiver<KV<Integer, T>> out) {
    if (found.read() == null) {
      found.write(Event.MIN_TIME);
      lastRound.write(Event.MIN_TIME);
      setRungs(TimerLadder.UNSET, Event.MIN_TIME, rungs);
      end.set(Instant.ofEpochMilli(Event.MAX_TIME));
      tellShards(Event.MIN_TIME, out);
    }
  }

  @OnTimerFamily(RUNGS)
  public void onRung(
      OnTimerContext context,
      @StateId(FOUND) ValueState<Long> found,
      @TimerId(NEXT_ROUND) Timer nextRound) {
    Long before = found.read();
    long watermark = context.fireTimestamp().getMillis() + 1;
    if (before != null && watermark > before) {
      found.write(watermark);
      nextRound.withNoOutputTimestamp().offset(Duration.ZERO).setRelative();
    }
  }

  @OnTimer(NEXT_ROUND)
  public void onNextRound(
      @StateId(FOUND) ValueState<Long> found,
      @StateId(LAST_ROUND) ValueState<Long> lastRound,
      @TimerFamily(RUNGS) TimerMap rungs,
      OutputReceiver<KV<Integer, T>> out) {
    Long watermark = found.read();
    Long before = lastRound.read();
    if (watermark != null && before != null && watermark > before) {
      lastRound.write(watermark);
      setRungs(before, watermark, rungs);
      tellShards(watermark - 1, out);
    }
  }

  @OnTimer(END)
  public void onEnd(
      @StateId(FOUND) ValueState<Long> found,
      @StateId(LAST_ROUND) ValueState<Long> lastRound,
      @TimerId(NEXT_ROUND) Timer nextRound,
      OutputReceiver<KV<Integer, T>> out) {
    nextRound.clear(); // Portable Flink never finishes while a wall-clock timer is set.
    found.clear();
    lastRound.clear();
    tellShards(Event.MAX_TIME, out);
  }

  private static void setRungs(long lastRound, long watermark, TimerMap rungs) {
    TimerLadder.extend(
        lastRound,
        watermark,
        time -> rungs.get(Long.toString(time)).set(Instant.ofEpochMilli(time)));
  }

  private void tellShards(long passed, OutputReceiver<KV<Integer, T>> out) {
    for (int shard = 0; shard < shards; shard++) {
      out.outputWithTimestamp(KV.of(shard, hint), Instant.ofEpochMilli(passed));
    }
  }

  @Override
  @SuppressWarnings("deprecation") // Beam has no other way to emit at an earlier timestamp.
  public Duration getAllowedTimestampSkew() {
    return Duration.millis(Long.MAX_VALUE);
  }
}
