package dev.mullion.transforms.engine;

import dev.mullion.transforms.store.CellId;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.state.MapState;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Instant;

/** Keeps each cell as an entry of map state. Savepoints hold the ids of its state and timers. */
@SuppressWarnings("UnusedVariable") // Beam reads the specs by reflection.
@Internal
public final class MapShardFn<K, V, O> extends ShardFn<K, V, O> {
  private static final String CELLS = "cells";

  @StateId(CELLS)
  private final StateSpec<MapState<CellId, byte[]>> cellsSpec =
      StateSpecs.map(CellId.coder(), ByteArrayCoder.of());

  @TimerId(WATERMARK)
  private final TimerSpec watermarkSpec = TimerSpecs.timer(TimeDomain.EVENT_TIME);

  @TimerId(WALL_CLOCK)
  private final TimerSpec wallClockSpec = TimerSpecs.timer(TimeDomain.PROCESSING_TIME);

  private transient StateCells cells;

  MapShardFn(Plan<K, V, O> plan, LateOutput<K, V, ?> late, String metricsNamespace) {
    super(plan, late, metricsNamespace);
  }

  @Setup
  public void setup(PipelineOptions options) {
    cells = new StateCells();
    startHost(cells, options);
  }

  @ProcessElement
  public void process(
      ProcessContext context,
      @Element KV<Integer, byte[]> block,
      @Timestamp Instant timestamp,
      @StateId(CELLS) MapState<CellId, byte[]> state,
      @TimerId(WATERMARK) Timer watermark,
      @TimerId(WALL_CLOCK) Timer wallClock) {
    cells.bind(state);
    takeBlock(block, timestamp, new Call(watermark, wallClock, context));
  }

  @OnTimer(WATERMARK)
  public void onWatermark(
      OnTimerContext context,
      @Key Integer shard,
      @StateId(CELLS) MapState<CellId, byte[]> state,
      @TimerId(WATERMARK) Timer watermark,
      @TimerId(WALL_CLOCK) Timer wallClock) {
    cells.bind(state);
    takeWatermark(shard, context.fireTimestamp(), new Call(watermark, wallClock, context));
  }

  @OnTimer(WALL_CLOCK)
  public void onWallClock(
      OnTimerContext context,
      @Key Integer shard,
      @StateId(CELLS) MapState<CellId, byte[]> state,
      @TimerId(WATERMARK) Timer watermark,
      @TimerId(WALL_CLOCK) Timer wallClock) {
    cells.bind(state);
    takeWallClock(shard, new Call(watermark, wallClock, context));
  }
}
