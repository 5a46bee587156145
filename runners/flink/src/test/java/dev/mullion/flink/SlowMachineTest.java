package dev.mullion.flink;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.is;
import static org.joda.time.Duration.millis;

import dev.mullion.flink.ScriptedSplits.Move;
import dev.mullion.flow.MapBatches;
import dev.mullion.row.Row;
import dev.mullion.source.read.SplitReader;
import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.BatchResults;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.WindowResult;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.Timeout;

/** Answers that must not depend on what reaches a step first. The pauses only make things slow. */
public class SlowMachineTest {
  private static final Queue<String> HEARD = new ConcurrentLinkedQueue<>();
  private static final AtomicBoolean SENT_AFTER_RESTORE = new AtomicBoolean();
  private static final AtomicBoolean CRASH = new AtomicBoolean();

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  @Rule public final Timeout timeout = Timeout.seconds(300);

  @Before
  public void forget() {
    HEARD.clear();
  }

  @Test
  public void aRowAfterAProcessingTimeStepIsWaitedFor() throws Exception {
    FlinkPipelineOptions options = options();
    TunedFlink flink = TunedFlink.of(options, Kind.LIVE);
    Pipeline pipeline = Pipeline.create(options);
    // The source never has a watermark, and ends only once the second step has answered.
    ScriptedSplits.Script script =
        (share, watermark, justOpened) ->
            justOpened
                ? new Move(List.of(1L), watermark)
                : HEARD.isEmpty() ? null : new Move(List.of(), SplitReader.ENDED);
    PerKey<String, Row, WindowResult<Long>> first = countsOf(100);
    EventStream<KV<String, WindowResult<Long>>> rows =
        new ScriptedSplits(1, script, share -> {})
            .readInto(pipeline)
            .apply("First", first.inProcessingTime().batched(Row::toString, StringUtf8Coder.of()))
            .finals();
    EventStream<Long> ends =
        rows.apply(
            "Slow",
            MapBatches.<KV<String, WindowResult<Long>>, Long>eachInto(
                VarLongCoder.of(),
                row -> {
                  pause(5_500);
                  return row.withValue(row.value().getValue().endMillis());
                }));
    PerKey<String, Long, WindowResult<Long>> second = countsOf(100);
    listen(
        ends.apply("Second", second.batched(String::valueOf, StringUtf8Coder.of())),
        row -> "same window: " + row.getKey().equals("" + row.getValue().endMillis()));

    assertThat(flink.run(pipeline).waitUntilFinish(), is(PipelineResult.State.DONE));
    assertThat(HEARD, contains("same window: true"));
  }

  @Test
  public void anEventBehindTheRestoredWatermarkIsLate() throws Exception {
    FlinkPipelineOptions options = options();
    TunedFlink flink = TunedFlink.of(options, Kind.LIVE);
    FlinkJob job = flink.submit(restorable(options));
    await(job, () -> HEARD.contains("window to 510"));
    String checkpoint = nextCheckpoint(flink, job);
    job.cancel();

    HEARD.clear();
    options = options("--savepointPath=" + checkpoint);
    flink = TunedFlink.of(options, Kind.LIVE);
    job = flink.submit(restorable(options));
    await(job, () -> HEARD.size() >= 2);
    assertThat(HEARD, containsInAnyOrder("990 late by 1000", "window to 1510"));

    nextCheckpoint(flink, job);
    HEARD.clear();
    SENT_AFTER_RESTORE.set(false);
    CRASH.set(true);
    await(job, () -> HEARD.size() >= 2);
    job.cancel();
    assertThat(HEARD, containsInAnyOrder("1990 late by 2000", "window to 2510"));
  }

  @Test
  public void aResultBehindTheWatermarkFromBeforeTheFirstEventKeepsItsTime() throws Exception {
    FlinkPipelineOptions options = options("--parallelism=1", "--maxBundleSize=1");
    TunedFlink flink = TunedFlink.of(options, Kind.LIVE);
    Pipeline pipeline = Pipeline.create(options);
    pipeline
        .apply(
            TestStream.create(KvCoder.of(StringUtf8Coder.of(), VarLongCoder.of()))
                .advanceWatermarkTo(Instant.ofEpochMilli(1_000))
                .addElements(TimestampedValue.of(KV.of("a", 1L), Instant.ofEpochMilli(950)))
                .advanceWatermarkToInfinity())
        .apply(Aggregate.fixed(millis(10)).withAllowedLateness(millis(100)).perKey(Sum.ofLongs()))
        .finals()
        .apply(Window.into(FixedWindows.of(millis(100))))
        .apply(Count.perKey())
        .apply(ParDo.of(new HearWindow()));

    flink.run(pipeline).waitUntilFinish();

    assertThat(HEARD, contains("1 from 900"));
  }

  private static Pipeline restorable(FlinkPipelineOptions options) {
    Pipeline pipeline = Pipeline.create(options);
    PerKey<String, Row, WindowResult<Long>> tens = countsOf(10);
    listen(
        new ScriptedSplits(2, SlowMachineTest::oneMoveAfterEachStart, SlowMachineTest::openSlowly)
            .readInto(pipeline)
            .apply("Count", tens.batched(Row::toString, StringUtf8Coder.of())),
        row -> "window to " + row.getValue().endMillis());
    return pipeline;
  }

  /**
   * Moves the watermark on by 1,000. After a restore the first share gives a late event and one on
   * time, for keys with no state.
   */
  private static @Nullable Move oneMoveAfterEachStart(
      int share, long restored, boolean justOpened) {
    if (share == 0 && CRASH.getAndSet(false)) {
      throw new IllegalStateException("a crash");
    }
    if (!justOpened) {
      return null;
    }
    if (restored == Event.MIN_TIME) {
      return new Move(share == 0 ? List.of(500L) : List.of(), 1_000);
    }
    if (share == 0) {
      SENT_AFTER_RESTORE.set(true);
      return new Move(List.of(restored - 10, restored + 500), restored + 1_000);
    }
    return new Move(List.of(), restored + 1_000);
  }

  /** The second share reports no watermark until well after the first has given its events. */
  private static void openSlowly(int share) {
    if (share == 1) {
      while (!SENT_AFTER_RESTORE.get()) {
        pause(10);
      }
      pause(1_000);
    }
  }

  private static String nextCheckpoint(TunedFlink flink, FlinkJob job) throws Exception {
    // The first may have begun before this call.
    for (int i = 0; i < 2; i++) {
      Optional<String> last = flink.retainedCheckpoint(job);
      await(job, () -> !flink.retainedCheckpoint(job).equals(last));
    }
    return flink.retainedCheckpoint(job).orElseThrow();
  }

  private static void await(FlinkJob job, Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      assertThat(job.waitUntilFinish(millis(50)), is(PipelineResult.State.RUNNING));
    }
  }

  private static <V> PerKey<String, V, WindowResult<Long>> countsOf(long windowMillis) {
    return Aggregate.fixed(millis(windowMillis)).perKey(Count.combineFn());
  }

  private static <V> void listen(
      BatchResults<String, V, WindowResult<Long>> results,
      SerializableFunction<KV<String, WindowResult<Long>>, String> format) {
    hear("Results", results.finals(), format);
    hear(
        "Late",
        results.late(),
        late ->
            late.getValue().eventTime().getMillis()
                + " late by "
                + late.getValue().watermark().getMillis());
  }

  private static <T> void hear(
      String name, EventStream<T> rows, SerializableFunction<T, String> format) {
    rows.apply(
        name,
        MapBatches.<T, T>into(
            rows.valueCoder(),
            batch -> {
              batch.forEach(row -> HEARD.add(format.apply(row.value())));
              return List.of();
            }));
  }

  private static void pause(long pauseMillis) {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(pauseMillis);
    while (System.nanoTime() < end) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }

  private FlinkPipelineOptions options(String... more) throws Exception {
    List<String> args = new ArrayList<>(List.of(more));
    args.add("--checkpointingInterval=100");
    args.add("--stateBackendStoragePath=" + folder.newFolder());
    FlinkPipelineOptions options =
        PipelineOptionsFactory.fromArgs(args.toArray(String[]::new)).as(FlinkPipelineOptions.class);
    if (options.getParallelism() <= 0) {
      options.setParallelism(2);
    }
    return options;
  }

  private static final class HearWindow extends DoFn<KV<String, Long>, Void> {
    @ProcessElement
    public void hear(@Element KV<String, Long> count, IntervalWindow window) {
      HEARD.add(count.getValue() + " from " + window.start().getMillis());
    }
  }
}
