package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.runner.RunnerKind;
import dev.mullion.transforms.store.Cells;
import dev.mullion.transforms.store.MeteredCells;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TupleTag;
import org.joda.time.Duration;
import org.joda.time.Instant;

/**
 * The stateful DoFn behind every operation: lends Beam's state, timers and outputs to a {@link
 * ShardHost}. It stays in the global window, where no runner drops a late element.
 *
 * <p>A runner refuses a function that declares state which it lacks, so each kind of state has a
 * subclass.
 */
@Internal
public abstract class ShardFn<K, V, O> extends DoFn<KV<Integer, byte[]>, List<Event<KV<K, O>>>> {
  static final String WATERMARK = "watermark";
  static final String WALL_CLOCK = "wallClock";

  private final Plan<K, V, O> plan;
  private final LateOutput<K, V, ?> late;
  private final String metricsNamespace;
  private final ShardKeys keys;

  private transient Cells cells;
  private transient BatchOutput<K, V, O, ?> output;
  private transient ShardHost<K, V, O> host;

  @SuppressWarnings("NullAway.Init") // A subclass's setup starts the host.
  ShardFn(Plan<K, V, O> plan, LateOutput<K, V, ?> late, String metricsNamespace) {
    this.plan = plan;
    this.late = late;
    this.metricsNamespace = metricsNamespace;
    this.keys = new ShardKeys(plan.shards());
  }

  public static <K, V, O> ShardFn<K, V, O> of(
      Plan<K, V, O> plan, LateOutput<K, V, ?> late, String metricsNamespace) {
    return plan.runner() == RunnerKind.PORTABLE
        ? new BagShardFn<>(plan, late, metricsNamespace)
        : new MapShardFn<>(plan, late, metricsNamespace);
  }

  public final Plan<K, V, O> plan() {
    return plan;
  }

  public final ShardKeys keys() {
    return keys;
  }

  public final TupleTag<List<Event<KV<K, O>>>> finalsTag() {
    return new TupleTag<>("finals");
  }

  public final TupleTag<List<Event<KV<K, O>>>> panesTag() {
    return new TupleTag<>("panes");
  }

  /** Called from a subclass's setup, with the state of whichever shard is being called. */
  final void startHost(Cells shardCells, PipelineOptions options) {
    cells = MeteredCells.ifRequested(shardCells, metricsNamespace, options);
    output = new BatchOutput<>(this, late, metricsNamespace);
    Plan<K, V, O> placed = keys.areNumbers() ? plan : plan.underChosenKeys();
    host = new ShardHost<>(placed, cells, output, MemoryBudget.ofProcess());
  }

  final void takeBlock(KV<Integer, byte[]> block, Instant timestamp, Call call) {
    host.onBlock(block.getKey(), block.getValue(), timestamp.getMillis(), call);
    output.flush();
  }

  /** Returns whether the input has ended. */
  final boolean takeWatermark(int shard, Instant passed, Call call) {
    boolean ended = host.onWatermarkTimer(shard, passed.getMillis(), call);
    output.flush();
    if (ended) {
      long left = StreamSupport.stream(cells.ids().spliterator(), false).count();
      Metrics.distribution(metricsNamespace, "cells_left").update(left);
    }
    return ended;
  }

  final void takeWallClock(int shard, Call call) {
    host.onWallClockTimer(shard, call);
    output.flush();
  }

  @Override
  @SuppressWarnings("deprecation") // Beam has no other way to emit at an earlier timestamp.
  public Duration getAllowedTimestampSkew() {
    return Duration.millis(Long.MAX_VALUE);
  }

  final class Call implements ShardHost.Call {
    private final Timer watermark;
    private final Timer wallClock;
    private final WindowedContext out;

    Call(Timer watermark, Timer wallClock, WindowedContext out) {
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
