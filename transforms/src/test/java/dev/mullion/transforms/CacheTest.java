package dev.mullion.transforms;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.lessThanOrEqualTo;
import static org.joda.time.Duration.millis;
import static org.junit.Assert.assertThrows;

import dev.mullion.transforms.engine.BlockWriter;
import dev.mullion.transforms.engine.MemoryBudget;
import dev.mullion.transforms.engine.Plan;
import dev.mullion.transforms.engine.ShardHost;
import dev.mullion.transforms.engine.ShardOutput;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import dev.mullion.transforms.runner.RunnerKind;
import dev.mullion.transforms.store.CellId;
import dev.mullion.transforms.store.MemoryCells;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Instant;
import org.junit.Test;

/** What the engine keeps in memory under a {@link MemoryBudget}. */
public class CacheTest {
  private static final long LIMIT = 1 << 20;
  private static final PerKey<Integer, Long, WindowResult<Long>> SESSIONS =
      Aggregate.sessions(millis(1_000_000)).perKey(Sum.ofLongs());

  private final MemoryBudget budget = new MemoryBudget(LIMIT);

  @Test
  public void manyStepsTogetherStayWithinOneBudgetAndLoseNothing() {
    List<Step<?>> steps = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      steps.add(new Step<>(SESSIONS));
    }
    for (int round = 0; round < 20; round++) {
      int first = round * 500;
      for (Step<?> step : steps) {
        step.call(500, i -> (first + i) % 3_000);
        assertThat(budget.used(), lessThanOrEqualTo(LIMIT));
      }
    }
    assertThat(budget.used(), greaterThan(LIMIT / 2));

    steps.forEach(Step::end);

    steps.forEach(step -> assertThat(step.results, is(3_000)));
    assertThat(budget.used(), is(0L));
  }

  @Test
  public void frequentKeysStayWhileRareOnesPassThrough() {
    Step<?> step = new Step<>(SESSIONS);
    long before = 0;
    for (int round = 1; round <= 60; round++) {
      int rare = 1_000 * round;
      before = step.cells.accesses();
      step.call(1_000, i -> i % 2 == 0 ? i : rare + i);
    }
    // Each of the 1,000 keys is written, and only the 500 rare ones need be looked for.
    assertThat(step.cells.accesses() - before, lessThan(1_600L));
  }

  @Test
  public void aWakeUpThatComesTooSoonWritesNoKeyAndIsNotLost() {
    Step<?> step = new Step<>(SESSIONS);
    step.call(5_000, i -> i);
    step.call(5_000, i -> i);
    long before = step.cells.accesses();

    step.advanceTo(1_004_999);

    assertThat(step.cells.accesses() - before, lessThan(5_100L));
    assertThat(step.results, is(0));
    step.advanceTo(1_009_999);
    assertThat(step.results, is(5_000));
  }

  @Test
  public void aWindowOfManyKeysWithFewEventsEachKeepsNoKeyUntilItEnds() {
    Step<?> step = new Step<>(Aggregate.fixed(millis(6_000)).perKey(Sum.ofLongs()));
    for (int round = 0; round < 23; round++) {
      int first = round * 1_000;
      step.call(1_000, i -> (first + i) % 2_000);
    }

    assertThat(step.results, is(3 * 2_000));
    assertThat(
        step.cells.contents().keySet().stream().filter(id -> id.is(CellId.Kind.KEY)).count(),
        is(0L));
  }

  @Test
  public void slidersAreCountedAndGivenBack() {
    Step<?> one = new Step<>(Trailing.over(millis(20)).perKey(Sum.ofLongs()));
    one.call(1_000, i -> i % 2);
    long withOneRange = budget.used();
    one.end();
    Step<?> three =
        new Step<>(Trailing.over(millis(16), millis(18), millis(20)).perKey(Sum.ofLongs()));
    three.call(1_000, i -> i % 2);
    long withThreeRanges = budget.used();
    three.advanceTo(1_000_000);

    assertThat(withThreeRanges - withOneRange, greaterThan(2_000L));
    assertThat(budget.used(), lessThan(2_000L));
  }

  @Test
  public void aSenderWithManyShardsSendsEarlyRatherThanOutgrowTheBudget() {
    BlockWriter<Integer, Long> writer = new BlockWriter<>(planOf(SESSIONS, 1_000), budget);
    long[] sent = new long[1];
    BlockWriter.Outlet outlet = (shard, block) -> sent[0] += block.length;
    for (int i = 0; i < 300_000; i++) {
      writer.add(i, Event.live(1L, i, Position.NONE), outlet);
    }
    long early = sent[0];
    writer.flush(outlet);

    assertThat(sent[0], greaterThan(4 * LIMIT));
    assertThat(sent[0] - early, lessThan(LIMIT));
  }

  @Test
  public void stateThatWasStoredUnderChosenKeysIsRefusedWithoutThem() {
    Plan<Integer, Long, WindowResult<Long>> plan = planOf(SESSIONS, 1);
    Step<WindowResult<Long>> step = new Step<>(SESSIONS);
    var placed = new ShardHost<>(plan.underChosenKeys(), step.cells, step, budget);
    placed.onBlock(0, new byte[0], 0, step);

    IllegalStateException refusal =
        assertThrows(IllegalStateException.class, () -> step.advanceTo(1));

    assertThat(refusal.getMessage(), containsString("run through TunedFlink], but the step is"));
  }

  private static <O> Plan<Integer, Long, O> planOf(PerKey<Integer, Long, O> step, int shards) {
    return step.withShards(shards)
        .plan(
            VarIntCoder.of(),
            VarLongCoder.of(),
            Timing.of(Timing.Kind.LIVE),
            false,
            RunnerKind.CLASSIC,
            CoderRegistry.createDefault());
  }

  /** A step of one shard, whose events are a millisecond apart. */
  private final class Step<O> implements ShardHost.Call, ShardOutput<Integer, Long, O> {
    final MemoryCells cells = new MemoryCells();
    int results;

    private final BlockWriter<Integer, Long> writer;
    private final ShardHost<Integer, Long, O> host;
    private long watermark;

    Step(PerKey<Integer, Long, O> step) {
      Plan<Integer, Long, O> plan = planOf(step, 1);
      writer = new BlockWriter<>(plan);
      host = new ShardHost<>(plan, cells, this, budget);
    }

    void call(int events, IntUnaryOperator keyOf) {
      BlockWriter.Outlet outlet = (shard, block) -> host.onBlock(shard, block, watermark, this);
      for (int i = 0; i < events; i++) {
        writer.add(keyOf.applyAsInt(i), Event.live(1L, watermark + i, Position.NONE), outlet);
      }
      writer.flush(outlet);
      advanceTo(watermark + events);
    }

    void advanceTo(long time) {
      watermark = time;
      host.onWatermarkTimer(0, time - 1, this);
    }

    void end() {
      advanceTo(Event.MAX_TIME + 1);
    }

    @Override
    public long watermark() {
      return watermark;
    }

    @Override
    public long wallClock() {
      return 0;
    }

    @Override
    public void finalResult(Event<KV<Integer, O>> result) {
      results++;
    }

    @Override
    public void late(
        Event<KV<Integer, Long>> late, Instant time, Instant watermark, boolean partly) {
      throw new AssertionError("no event is late, yet: " + late);
    }

    @Override
    public void beginOutput(long timestamp) {}

    @Override
    public void setWatermarkTimer(long time, long hold) {}

    @Override
    public void setWallClockTimer(long time) {}

    @Override
    public void pane(Event<KV<Integer, O>> pane) {}

    @Override
    public void used(long events) {}

    @Override
    public void unmatched() {}
  }
}
