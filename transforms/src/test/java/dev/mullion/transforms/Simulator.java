package dev.mullion.transforms;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.anEmptyMap;
import static org.hamcrest.Matchers.greaterThanOrEqualTo;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import dev.mullion.transforms.engine.BlockWriter;
import dev.mullion.transforms.engine.MemoryBudget;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.engine.Plan;
import dev.mullion.transforms.engine.ShardHost;
import dev.mullion.transforms.engine.ShardOutput;
import dev.mullion.transforms.engine.Signal;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Timing;
import dev.mullion.transforms.runner.RunnerKind;
import dev.mullion.transforms.store.MemoryCells;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.util.SerializableUtils;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Instant;

/**
 * A synchronous runner for one step, which makes at random every choice that a real one may: which
 * worker sends an event, where bundles end, how far the watermark trails, and whether a shard's
 * state is still in memory or must be decoded again.
 *
 * <p>As a portable runner it does what Beam's harness does: it never shows the watermark, and
 * refuses a timer that is due before its hold. It stands in for the search for the watermark too.
 */
final class Simulator<V, O> implements ShardOutput<String, V, O> {
  private static final CoderRegistry REGISTRY = CoderRegistry.createDefault();
  private static final long UNSET = Long.MAX_VALUE;

  final List<Event<KV<String, O>>> finals = new ArrayList<>();
  final List<Event<KV<String, O>>> panes = new ArrayList<>();
  final List<Event<KV<String, Late<V>>>> late = new ArrayList<>();

  private final Random random;
  private final List<BlockWriter<String, V>> writers = new ArrayList<>();
  private final List<Worker> shards = new ArrayList<>();
  private final RunnerKind runner;
  private final boolean unbatched;
  private Plan<String, V, O> plan;
  private int meanBundleSize = 6;
  private boolean searchTrails;
  private long watermark = Event.MIN_TIME;
  private long sourceWatermark = Event.MIN_TIME;
  private long restoredWatermark = Event.MIN_TIME;
  private long outputWatermark = Event.MIN_TIME;
  private long outputTimestamp;
  private long wallClock;
  private long sent;
  private long used;
  private long unmatched;

  /** Runs the step as any kind of runner would. */
  Simulator(PerKey<String, V, O> step, Coder<V> coder, Timing.Kind kind, Random random) {
    this(step, coder, kind, RunnerKind.values()[random.nextInt(3)], random);
  }

  Simulator(
      PerKey<String, V, O> step,
      Coder<V> coder,
      Timing.Kind kind,
      RunnerKind runner,
      Random random) {
    this.random = random;
    this.runner = runner;
    this.unbatched = !Timing.of(kind).isRepeatable() && random.nextInt(3) > 0;
    this.plan = planOf(step.withShards(2), coder, kind);
    for (int i = 0; i < 2; i++) {
      writers.add(new BlockWriter<>(plan));
      shards.add(new Worker(i));
    }
    openShards();
  }

  private void openShards() {
    Signal.OPEN.sendToAll(plan.shardsToOpen(), this::deliver);
    hint(Event.MIN_TIME);
  }

  private Plan<String, V, O> planOf(PerKey<String, V, O> step, Coder<V> coder, Timing.Kind kind) {
    return SerializableUtils.clone(
        step.plan(
            NullableCoder.of(StringUtf8Coder.of()),
            coder,
            Timing.of(kind),
            unbatched,
            runner,
            REGISTRY));
  }

  Simulator<V, O> withMeanBundleSize(int events) {
    meanBundleSize = events;
    return this;
  }

  /** Lets events arrive before the search has found the watermark, or the shards have proved it. */
  Simulator<V, O> withTrailingSearch() {
    searchTrails = true;
    return this;
  }

  /** Runs a script to its end. A live step sees the script's watermarks; a replay's trail them. */
  Simulator<V, O> play(List<Script.Arrival<V>> script) {
    for (Script.Arrival<V> arrival : script) {
      Event<V> event = arrival.event();
      switch (plan.timing().kind()) {
        case BATCH -> event = Event.onTime(event.value(), event.time(), event.position());
        case REPLAY -> {
          if (random.nextInt(8) == 0) {
            advanceWatermark(event.watermark());
          }
        }
        default -> {
          advanceWatermark(event.watermark());
          event = Event.live(event.value(), event.time(), event.position());
        }
      }
      send(arrival.key(), event);
      if (random.nextInt(10) == 0) {
        advanceWallClock(random.nextInt(20));
      }
    }
    return end();
  }

  void send(String key, Event<V> event) {
    sent++;
    // Nothing but its position tells a live event's place among others that arrive at once.
    boolean inOrder = !plan.timing().isRepeatable() && plan.operation().takesOnArrival();
    BlockWriter<String, V> writer = writers.get(inOrder ? 0 : random.nextInt(2));
    writer.add(
        key, event.time() < restoredWatermark ? event.behindRestored() : event, this::deliver);
    if (random.nextInt(meanBundleSize) == 0) {
      writer.flush(this::deliver);
    }
  }

  void flush() {
    writers.forEach(writer -> writer.flush(this::deliver));
  }

  private void deliver(int shard, byte[] block) {
    Worker worker = shards.get(shard);
    worker.host().onBlock(shard, block, sourceWatermark, worker);
  }

  /** Moves the source's watermark, of which the step does not hear yet. */
  void advanceSourceWatermark(long time) {
    if (time > sourceWatermark) {
      flush();
      sourceWatermark = time;
    }
  }

  void advanceWatermark(long time) {
    advanceSourceWatermark(time);
    if (time > watermark) {
      flush();
      long before = watermark;
      watermark = time;
      if (plan.searchesForWatermark()) {
        search(before);
      } else {
        shards.forEach(Worker::fireWatermarkTimer);
      }
      long held = shards.stream().mapToLong(worker -> worker.hold).min().orElseThrow();
      outputWatermark = Math.max(outputWatermark, Math.min(watermark, held));
    }
  }

  /** Hints at a time on the way to the watermark, and then at the watermark itself. */
  private void search(long before) {
    long passed = Times.clamp(watermark - 1);
    boolean mayTrail = searchTrails && watermark <= Event.MAX_TIME;
    for (long time : new long[] {random.nextLong(Math.min(before, passed), passed + 1), passed}) {
      if (!mayTrail || random.nextBoolean()) {
        hint(time);
      }
      for (Worker worker : shards) {
        if (!mayTrail || random.nextBoolean()) {
          worker.fireWatermarkTimer();
        }
      }
    }
  }

  /** Sends a hint, which proves nothing: the search may be ahead of the shards. */
  void hint(long passed) {
    if (plan.searchesForWatermark()) {
      Signal.OPEN.sendToAll(
          shards.size(),
          (shard, block) -> {
            Worker worker = shards.get(shard);
            // A shard that has seen the end of input would start again.
            if (watermark <= Event.MAX_TIME || worker.watermarkTimer != UNSET) {
              worker.host().onBlock(shard, block, passed, worker);
            }
          });
    }
  }

  long outputWatermark() {
    return outputWatermark;
  }

  void advanceWallClock(long millis) {
    wallClock += millis;
    shards.forEach(Worker::fireWallClockTimer);
  }

  /** Ends the input, and checks that every event is accounted for and no state is left. */
  Simulator<V, O> end() {
    advanceWatermark(Long.MAX_VALUE / 1_000);
    assertThat("events used or late", used + late.size(), is(sent));
    shards.forEach(worker -> assertThat("state left", worker.cells.contents(), is(anEmptyMap())));
    return this;
  }

  /** Starts again from the state alone, perhaps as another step, with no watermark yet. */
  void restore(PerKey<String, V, O> step) {
    flush();
    plan = planOf(step.withShards(2), plan.valueCoder(), plan.timing().kind());
    watermark = Event.MIN_TIME;
    restoredWatermark = sourceWatermark;
    writers.replaceAll(writer -> new BlockWriter<>(plan));
    outputWatermark = Event.MIN_TIME;
    shards.forEach(Worker::forget);
    openShards();
  }

  /** Sets a shard's timer, as a runner does that restores it beside the cells. */
  void restoreWatermarkTimer(int shard, long time) {
    shards.get(shard).setWatermarkTimer(time, time);
  }

  List<MemoryCells> state() {
    flush();
    return shards.stream().map(worker -> worker.cells).toList();
  }

  /** Every result as it was emitted. */
  List<Event<KV<String, O>>> output() {
    return plan.operation().revises() ? panes : finals;
  }

  @Override
  public void finalResult(Event<KV<String, O>> result) {
    Timing timing = plan.outputTiming();
    if (timing.kind() != Timing.Kind.LIVE && timing.clock() == Timing.Clock.WATERMARK) {
      assertThat(
          "a result that the next step would find late",
          result.time(),
          greaterThanOrEqualTo(outputWatermark - timing.delayMillis()));
    }
    if (unbatched && plan.operation().outputDelay() != Operation.UNTIL_END) {
      assertThat(
          "a result that would not leave at its own time",
          result.time(),
          greaterThanOrEqualTo(outputTimestamp));
    }
    finals.add(result);
  }

  @Override
  public void pane(Event<KV<String, O>> pane) {
    panes.add(pane);
  }

  @Override
  public void late(Event<KV<String, V>> event, Instant time, Instant judgedBy, boolean partly) {
    Late<V> report = Late.of(event.value().getValue(), time, judgedBy, partly);
    late.add(event.withValue(KV.of(event.value().getKey(), report)));
  }

  @Override
  public void used(long events) {
    used += events;
  }

  @Override
  public void unmatched() {
    unmatched++;
  }

  long unmatchedCount() {
    return unmatched;
  }

  private final class Worker implements ShardHost.Call {
    private final int shard;
    private final MemoryCells cells = new MemoryCells();
    private final MemoryBudget budget =
        new MemoryBudget(
            new long[] {0, random.nextInt(2_000, 30_000), 1L << 40}[random.nextInt(3)]);
    private final List<ShardHost<String, V, O>> hosts = new ArrayList<>();
    private long watermarkTimer = UNSET;
    private long hold = UNSET;
    private long wallClockTimer = UNSET;

    Worker(int shard) {
      this.shard = shard;
      forget();
    }

    void forget() {
      hosts.clear();
      for (int i = 0; i < 2; i++) {
        hosts.add(new ShardHost<>(plan, cells, Simulator.this, budget));
      }
    }

    /** Now and then another host, whose copy of the shard is then out of date. */
    ShardHost<String, V, O> host() {
      return hosts.get(random.nextInt(12) == 0 ? 1 : 0);
    }

    void fireWatermarkTimer() {
      while (watermarkTimer < watermark) {
        long time = watermarkTimer;
        watermarkTimer = hold = UNSET;
        host().onWatermarkTimer(shard, time, this);
      }
    }

    void fireWallClockTimer() {
      while (wallClockTimer < wallClock) {
        wallClockTimer = UNSET;
        host().onWallClockTimer(shard, this);
      }
    }

    @Override
    public long watermark() {
      assertThat("a runner that shows its watermark", runner, not(RunnerKind.PORTABLE));
      return watermark;
    }

    @Override
    public long wallClock() {
      return wallClock;
    }

    @Override
    public void beginOutput(long timestamp) {
      assertThat(
          "output behind the watermark",
          timestamp,
          greaterThanOrEqualTo(Times.clamp(outputWatermark)));
      outputTimestamp = timestamp;
    }

    @Override
    public void setWatermarkTimer(long time, long newHold) {
      if (runner == RunnerKind.PORTABLE) {
        assertThat("a timer that is due before its hold", time, greaterThanOrEqualTo(newHold));
      }
      watermarkTimer = time;
      hold = newHold;
    }

    @Override
    public void setWallClockTimer(long time) {
      wallClockTimer = time;
    }
  }
}
