package dev.mullion.flink;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;

import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.Late;
import dev.mullion.transforms.Results;
import dev.mullion.transforms.WindowResult;
import dev.mullion.transforms.engine.ElementSender;
import dev.mullion.transforms.event.Timing.Kind;
import java.io.File;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.Timeout;

/** Event n has the time n ms, so every window of 100 ms must count exactly 100. */
public class SendOperatorTest {
  private static final long WINDOW = 100;
  private static final Set<Long> WINDOWS = ConcurrentHashMap.newKeySet();
  private static final Queue<Long> COUNTS = new ConcurrentLinkedQueue<>();
  private static final Queue<Object> LATE = new ConcurrentLinkedQueue<>();
  private static final Set<Boolean> SENT_NATIVELY = ConcurrentHashMap.newKeySet();

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  @Rule public final Timeout timeout = Timeout.seconds(300);

  @Before
  public void forget() {
    WINDOWS.clear();
    COUNTS.clear();
    LATE.clear();
    SENT_NATIVELY.clear();
  }

  @Test
  public void aBatchIsCountedWhole() {
    FlinkPipelineOptions options = options(List.of("--parallelism=2", "--maxBundleSize=1500"));
    TunedFlink flink = TunedFlink.of(options, Kind.BATCH);

    flink.run(counting(options, GenerateSequence.from(0).to(50 * WINDOW))).waitUntilFinish();

    assertThat(COUNTS, hasSize(50));
    assertExactUpTo(50);
    assertThat(SENT_NATIVELY, contains(true));
  }

  @Test
  public void aStreamLosesNothingWhenItResumesOnThisOperatorOrOnBeams() throws Exception {
    String checkpoint = runUntilCheckpoint(true, List.of());
    int closed = 0;
    for (boolean natively : new boolean[] {true, false, true}) {
      closed = WINDOWS.size();
      checkpoint = runUntilCheckpoint(natively, List.of("--savepointPath=" + checkpoint));
    }

    assertExactUpTo(closed);
  }

  /** Returns a checkpoint from the midst of the stream. */
  private String runUntilCheckpoint(boolean natively, List<String> resume) throws Exception {
    File checkpoints = folder.newFolder();
    List<String> args = new ArrayList<>(resume);
    args.addAll(
        List.of(
            "--parallelism=1",
            "--checkpointingInterval=130",
            "--stateBackendStoragePath=" + checkpoints,
            "--finishBundleBeforeCheckpointing=" + natively));
    FlinkPipelineOptions options = options(args);
    TunedFlink flink = TunedFlink.of(options, Kind.LIVE);
    GenerateSequence numbers = GenerateSequence.from(0).withTimestampFn(Instant::ofEpochMilli);
    SENT_NATIVELY.clear();
    int windowsBefore = WINDOWS.size();

    FlinkJob job = flink.submit(counting(options, numbers));
    await(job, () -> WINDOWS.size() > windowsBefore + 10);
    await(job, () -> flink.retainedCheckpoint(job).isPresent());
    Optional<String> first = flink.retainedCheckpoint(job);
    await(job, () -> !flink.retainedCheckpoint(job).equals(first));
    assertThat(job.cancel(), is(PipelineResult.State.CANCELLED));

    assertThat(SENT_NATIVELY, contains(natively));
    return flink.retainedCheckpoint(job).orElseThrow();
  }

  private static void await(FlinkJob job, Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      assertThat(job.waitUntilFinish(Duration.millis(50)), is(PipelineResult.State.RUNNING));
    }
  }

  private static void assertExactUpTo(int closed) {
    assertThat(Set.copyOf(COUNTS), contains(WINDOW));
    assertThat(LATE, is(empty()));
    // A cancelled job may have given some of its newest windows and not others.
    for (long window = 0; window < closed; window++) {
      assertThat("window " + window, WINDOWS.contains(window));
    }
  }

  private static Pipeline counting(FlinkPipelineOptions options, GenerateSequence numbers) {
    Pipeline pipeline = Pipeline.create(options);
    Results<Long, Long, WindowResult<Long>> results =
        pipeline
            .apply("Read", numbers)
            .apply("Key", ParDo.of(new KeyByWindow()))
            .apply("Count", Aggregate.fixed(Duration.millis(WINDOW)).perKey(new WatchedSum()));
    results.output().apply("Keep", ParDo.of(new Keep()));
    results.late().apply("Late", ParDo.of(new KeepLate()));
    return pipeline;
  }

  private static FlinkPipelineOptions options(List<String> args) {
    return PipelineOptionsFactory.fromArgs(args.toArray(String[]::new))
        .as(FlinkPipelineOptions.class);
  }

  private static final class KeyByWindow extends DoFn<Long, KV<Long, Long>> {
    @ProcessElement
    public void key(@Element Long n, OutputReceiver<KV<Long, Long>> out) {
      LockSupport.parkNanos(100_000); // Keeps the stream, and so what the test holds, small.
      out.outputWithTimestamp(KV.of(n / WINDOW, 1L), Instant.ofEpochMilli(n));
    }
  }

  /** Notes which operator combines the events before the shuffle. */
  private static final class WatchedSum extends Combine.BinaryCombineFn<Long> {
    @Override
    public Long apply(Long left, Long right) {
      List<String> callers =
          StackWalker.getInstance().walk(frames -> frames.map(StackFrame::getClassName).toList());
      if (callers.contains(ElementSender.class.getName())) {
        SENT_NATIVELY.add(callers.contains(SendOperator.class.getName()));
      }
      return left + right;
    }
  }

  private static final class Keep extends DoFn<KV<Long, WindowResult<Long>>, Void> {
    @ProcessElement
    public void keep(@Element KV<Long, WindowResult<Long>> result) {
      COUNTS.add(result.getValue().value());
      WINDOWS.add(result.getKey());
    }
  }

  private static final class KeepLate extends DoFn<KV<Long, Late<Long>>, Void> {
    @ProcessElement
    public void keep(@Element KV<Long, Late<Long>> late) {
      LATE.add(late);
    }
  }
}
