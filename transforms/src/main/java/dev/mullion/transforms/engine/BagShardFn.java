package dev.mullion.transforms.engine;

import dev.mullion.transforms.store.CellId;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.state.BagState;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Instant;

/** Keeps the cells in a {@link CellLog}. Portable Flink and Dataflow's Runner v2 have no maps. */
@SuppressWarnings("UnusedVariable") // Beam reads the specs by reflection.
final class BagShardFn<K, V, O> extends ShardFn<K, V, O> {
  private static final String TOKEN = "token";
  private static final String CHANGES = "changes";

  @StateId(TOKEN)
  private final StateSpec<ValueState<Long>> tokenSpec = StateSpecs.value(VarLongCoder.of());

  @StateId(CHANGES)
  private final StateSpec<BagState<KV<Long, KV<CellId, byte[]>>>> changesSpec =
      StateSpecs.bag(
          KvCoder.of(
              VarLongCoder.of(),
              KvCoder.of(CellId.coder(), NullableCoder.of(ByteArrayCoder.of()))));

  @TimerId(WATERMARK)
  private final TimerSpec watermarkSpec = TimerSpecs.timer(TimeDomain.EVENT_TIME);

  @TimerId(WALL_CLOCK)
  private final TimerSpec wallClockSpec = TimerSpecs.timer(TimeDomain.PROCESSING_TIME);

  private transient CellLog cells;

  BagShardFn(Plan<K, V, O> plan, LateOutput<K, V, ?> late, String metricsNamespace) {
    super(plan, late, metricsNamespace);
  }

  @Setup
  public void setup(PipelineOptions options) {
    cells = new CellLog();
    startHost(cells, options);
  }

  @ProcessElement
  public void process(
      ProcessContext context,
      @Element KV<Integer, byte[]> block,
      @Timestamp Instant timestamp,
      @StateId(TOKEN) ValueState<Long> token,
      @StateId(CHANGES) BagState<KV<Long, KV<CellId, byte[]>>> changes,
      @TimerId(WATERMARK) Timer watermark,
      @TimerId(WALL_CLOCK) Timer wallClock) {
    cells.open(block.getKey(), token, changes);
    takeBlock(block, timestamp, new Call(watermark, wallClock, context));
    cells.close(block.getKey(), token, changes);
  }

  @OnTimer(WATERMARK)
  public void onWatermark(
      OnTimerContext context,
      @Key Integer shard,
      @StateId(TOKEN) ValueState<Long> token,
      @StateId(CHANGES) BagState<KV<Long, KV<CellId, byte[]>>> changes,
      @TimerId(WATERMARK) Timer watermark,
      @TimerId(WALL_CLOCK) Timer wallClock) {
    cells.open(shard, token, changes);
    if (takeWatermark(shard, context.fireTimestamp(), new Call(watermark, wallClock, context))) {
      wallClock.clear(); // Portable Flink never finishes while a wall-clock timer is set.
    }
    cells.close(shard, token, changes);
  }

  @OnTimer(WALL_CLOCK)
  public void onWallClock(
      OnTimerContext context,
      @Key Integer shard,
      @StateId(TOKEN) ValueState<Long> token,
      @StateId(CHANGES) BagState<KV<Long, KV<CellId, byte[]>>> changes,
      @TimerId(WATERMARK) Timer watermark,
      @TimerId(WALL_CLOCK) Timer wallClock) {
    cells.open(shard, token, changes);
    takeWallClock(shard, new Call(watermark, wallClock, context));
    cells.close(shard, token, changes);
  }
}
