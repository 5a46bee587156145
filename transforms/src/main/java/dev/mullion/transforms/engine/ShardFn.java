package dev.mullion.transforms.engine;

import dev.mullion.transforms.Late;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.CellId;
import java.util.List;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.state.MapState;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TupleTag;
import org.joda.time.Duration;
import org.joda.time.Instant;

/**
 * The one stateful DoFn behind every operation: lends Beam's state, timers and outputs to a {@link
 * ShardHost}. It stays in the global window, where no runner drops a late element.
 */
@SuppressWarnings("UnusedVariable") // Beam reads the specs by reflection.
public final class ShardFn<K, V, O> extends DoFn<KV<Integer, byte[]>, List<Event<KV<K, O>>>> {

  private static final String CELLS = "cells";
  private static final String WATERMARK = "watermark";
  private static final String WALL_CLOCK = "wallClock";

  @StateId(CELLS)
  private final StateSpec<MapState<CellId, byte[]>> cellsSpec =
      StateSpecs.map(CellId.coder(), ByteArrayCoder.of());

  @TimerId(WATERMARK)
  private final TimerSpec watermarkSpec = TimerSpecs.timer(TimeDomain.EVENT_TIME);

  @TimerId(WALL_CLOCK)
  private final TimerSpec wallClockSpec = TimerSpecs.timer(TimeDomain.PROCESSING_TIME);

  private final Plan<K, V, O> plan;
  private final String metricsNamespace;

  private transient StateCells cells;
  private transient BatchOutput<K, V, O> output;
  private transient ShardHost<K, V, O> host;

  public ShardFn(Plan<K, V, O> plan, String metricsNamespace) {
    this.plan = plan;
    this.metricsNamespace = metricsNamespace;
  }

  public TupleTag<List<Event<KV<K, O>>>> finalsTag() {
    return new TupleTag<>("finals");
  }

  public TupleTag<List<Event<KV<K, O>>>> panesTag() {
    return new TupleTag<>("panes");
  }

  public TupleTag<List<Event<KV<K, Late<V>>>>> lateTag() {
    return new TupleTag<>("late");
  }

  @Setup
  public void setup() {
    cells = new StateCells();
    output = new BatchOutput<>(this, metricsNamespace);
    host = new ShardHost<>(plan, cells, output, MemoryBudget.ofProcess());
  }

  @ProcessElement
  public void process(
      @Element KV<Integer, byte[]> block,
      @Timestamp Instant timestamp,
      @StateId(CELLS) MapState<CellId, byte[]> state,
      @TimerId(WATERMARK) Timer watermark,
      @TimerId(WALL_CLOCK) Timer wallClock,
      MultiOutputReceiver out) {
    cells.bind(state);
    host.onBlock(
        block.getKey(),
        block.getValue(),
        timestamp.getMillis(),
        new Call(watermark, wallClock, out));
    output.flush();
  }

  @OnTimer(WATERMARK)
  public void onWatermark(
      OnTimerContext context,
      @Key Integer shard,
      @StateId(CELLS) MapState<CellId, byte[]> state,
      @TimerId(WATERMARK) Timer watermark,
      @TimerId(WALL_CLOCK) Timer wallClock,
      MultiOutputReceiver out) {
    cells.bind(state);
    long time = context.fireTimestamp().getMillis();
    boolean ended = host.onWatermarkTimer(shard, time, new Call(watermark, wallClock, out));
    output.flush();
    if (ended) {
      Metrics.distribution(metricsNamespace, "cells_left").update(cells.ids().size());
    }
  }

  @OnTimer(WALL_CLOCK)
  public void onWallClock(
      @Key Integer shard,
      @StateId(CELLS) MapState<CellId, byte[]> state,
      @TimerId(WATERMARK) Timer watermark,
      @TimerId(WALL_CLOCK) Timer wallClock,
      MultiOutputReceiver out) {
    cells.bind(state);
    host.onWallClockTimer(shard, new Call(watermark, wallClock, out));
    output.flush();
  }

  @Override
  @SuppressWarnings("deprecation") // Beam has no other way to emit at an earlier timestamp.
  public Duration getAllowedTimestampSkew() {
    return Duration.millis(Long.MAX_VALUE);
  }

  private final class Call implements ShardHost.Call {
    private final Timer watermark;
    private final Timer wallClock;
    private final MultiOutputReceiver out;

    Call(Timer watermark, Timer wallClock, MultiOutputReceiver out) {
      this.watermark = watermark;
      this.wallClock = wallClock;
      this.out = out;
    }

    @Override
    public long watermark() {
      return watermark.getCurrentRelativeTime().getMillis();
    }

    @Override
    public long wallClock() {
      return wallClock.getCurrentRelativeTime().getMillis();
    }

    @Override
    public void beginOutput(long timestamp) {
      output.begin(out, timestamp);
    }

    @Override
    public void setWatermarkTimer(long time, long hold) {
      watermark.withOutputTimestamp(Instant.ofEpochMilli(hold)).set(Instant.ofEpochMilli(time));
    }

    @Override
    public void setWallClockTimer(long time) {
      wallClock.withNoOutputTimestamp().set(Instant.ofEpochMilli(time));
    }
  }
}
