package dev.mullion.flink;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertThrows;

import dev.mullion.transforms.event.Timing.Kind;
import java.io.File;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.StreamSupport;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.metrics.MetricNameFilter;
import org.apache.beam.sdk.metrics.MetricResult;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.metrics.MetricsFilter;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.joda.time.Duration;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.Timeout;

public class TunedFlinkTest {
  private static final AtomicInteger FAILURES = new AtomicInteger();

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  @Rule public final Timeout timeout = Timeout.seconds(300);

  @Test
  public void theBuildsFlinkIsTheOneOnTheClassPath() {
    assertThat(EnvironmentInformation.getVersion(), is(System.getProperty("flink.version")));
  }

  @Test
  public void aLiveJobCheckpointsAndHasShortLargeBundles() {
    FlinkPipelineOptions options = options();
    TunedFlink.of(options, Kind.LIVE);

    assertThat(options.getCheckpointingInterval(), is(10_000L));
    assertThat(options.getMaxBundleSize(), is(1_000_000L));
    assertThat(options.getMaxBundleTimeMills(), is(50L));
    assertThat(options.getObjectReuse(), is(true));
    assertThat(options.getFinishBundleBeforeCheckpointing(), is(true));
    assertThat(options.getDisableMetrics(), is(false));
  }

  @Test
  public void whatTheUserStatesWinsEvenIfItIsBeamsDefault() throws Exception {
    for (String name : List.of("config.yaml", "flink-conf.yaml")) {
      Files.writeString(
          folder.newFile(name).toPath(),
          "execution.checkpointing.interval: 3 s\nparallelism.default: 5\npipeline.object-reuse: true\n");
    }
    FlinkPipelineOptions options =
        options(
            "--objectReuse=false", "--maxBundleSize=1000", "--flinkConfDir=" + folder.getRoot());
    TunedFlink.of(options, Kind.LIVE);

    assertThat(options.getObjectReuse(), is(false));
    assertThat(options.getMaxBundleSize(), is(1000L));
    assertThat(options.getCheckpointingInterval(), is(3000L));
    assertThat(options.getParallelism(), is(5));

    FlinkPipelineOptions byKey = options("--flinkConfDir=" + folder.getRoot());
    TunedFlink.of(byKey, Kind.LIVE);
    assertThat(byKey.getObjectReuse(), is(true));
  }

  @Test
  public void aSavepointOptionThatWouldBeIgnoredIsRefused() {
    assertThat(refusal(Kind.BATCH, "--savepointPath=x"), containsString("starts afresh"));
    assertThat(refusal(Kind.LIVE, "--allowNonRestoredState"), containsString("no effect"));
  }

  @Test
  public void aBatchKeepsItsCounters() {
    FlinkPipelineOptions options = options();
    TunedFlink flink = TunedFlink.of(options, Kind.BATCH);
    Pipeline pipeline = Pipeline.create(options);
    pipeline.apply(GenerateSequence.from(0).to(100)).apply(ParDo.of(new Counting()));

    PipelineResult result = flink.run(pipeline);

    assertThat(result.waitUntilFinish(), is(PipelineResult.State.DONE));
    assertThat(seen(result), contains(100L));
  }

  @Test
  public void aFailedFiniteJobIsNotRestartedThoughItCheckpoints() {
    FlinkPipelineOptions options = options("--checkpointingInterval=500", "--parallelism=1");
    TunedFlink flink = TunedFlink.of(options, Kind.REPLAY);
    Pipeline pipeline = Pipeline.create(options);
    pipeline.apply(GenerateSequence.from(0).to(1)).apply(ParDo.of(new Failing()));

    assertThrows(
        Pipeline.PipelineExecutionException.class, () -> flink.run(pipeline).waitUntilFinish());
    assertThat(FAILURES.get(), is(1));
  }

  @Test
  public void aLiveJobShowsItsCountersAndResumesOnlyIfItsStepsAreTheSame() throws Exception {
    File checkpoints = folder.newFolder();
    FlinkPipelineOptions options =
        options("--checkpointingInterval=200", "--stateBackendStoragePath=" + checkpoints);
    TunedFlink flink = TunedFlink.of(options, Kind.LIVE).withSteps(step("sum", "1m"));
    FlinkJob job = flink.submit(endless(options));
    while (seen(job).stream().noneMatch(n -> n > 0) || flink.retainedCheckpoint(job).isEmpty()) {
      job.waitUntilFinish(Duration.millis(200));
    }
    assertThat(job.cancel(), is(PipelineResult.State.CANCELLED));
    assertThat(seen(job), contains(greaterThan(0L)));
    Optional<String> checkpoint = flink.retainedCheckpoint(job);
    String resume = "--savepointPath=" + checkpoint.orElseThrow();

    assertThat(
        refusalToResume(step("sum", "5m"), resume, "--allowNonRestoredState"),
        containsString("\"sum\" has changed: window was 1m and is now 5m"));
    assertThat(
        refusalToResume(step("total", "1m"), resume), containsString("holds state for \"sum\""));
    assertThat(refusalToResume(step("sum", "1m"), resume + "-gone"), containsString("Cannot find"));

    FlinkPipelineOptions again = options(resume, "--allowNonRestoredState");
    PipelineResult resumed =
        TunedFlink.of(again, Kind.LIVE).withSteps(step("total", "5m")).run(endless(again));
    assertThat(resumed.cancel(), is(PipelineResult.State.CANCELLED));
  }

  private static String refusalToResume(Map<String, Map<String, String>> steps, String... args) {
    FlinkPipelineOptions options = options(args);
    TunedFlink flink = TunedFlink.of(options, Kind.LIVE).withSteps(steps);
    return assertThrows(IllegalArgumentException.class, () -> flink.run(endless(options)))
        .getMessage();
  }

  private static Map<String, Map<String, String>> step(String name, String window) {
    return Map.of(name, Map.of("window", window));
  }

  private static Pipeline endless(FlinkPipelineOptions options) {
    Pipeline pipeline = Pipeline.create(options);
    pipeline
        .apply("Read", GenerateSequence.from(0).withRate(1, Duration.millis(10)))
        .apply("Count", ParDo.of(new Counting()));
    return pipeline;
  }

  private static List<Long> seen(PipelineResult result) {
    MetricsFilter filter =
        MetricsFilter.builder().addNameFilter(MetricNameFilter.named("my.test", "so_far")).build();
    return StreamSupport.stream(
            result.metrics().queryMetrics(filter).getCounters().spliterator(), false)
        .map(MetricResult::getAttempted)
        .toList();
  }

  private static String refusal(Kind kind, String... args) {
    return assertThrows(IllegalArgumentException.class, () -> TunedFlink.of(options(args), kind))
        .getMessage();
  }

  private static FlinkPipelineOptions options(String... args) {
    return PipelineOptionsFactory.fromArgs(args).as(FlinkPipelineOptions.class);
  }

  private static final class Counting extends DoFn<Long, Void> {
    @ProcessElement
    public void count() {
      Metrics.counter("my.test", "so_far").inc();
    }
  }

  private static final class Failing extends DoFn<Long, Void> {
    @ProcessElement
    public void fail() {
      FAILURES.incrementAndGet();
      throw new IllegalStateException("a bad row");
    }
  }
}
