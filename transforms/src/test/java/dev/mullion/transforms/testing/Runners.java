package dev.mullion.transforms.testing;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;

import java.util.Map;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.metrics.DistributionResult;
import org.apache.beam.sdk.metrics.MetricNameFilter;
import org.apache.beam.sdk.metrics.MetricQueryResults;
import org.apache.beam.sdk.metrics.MetricResult;
import org.apache.beam.sdk.metrics.MetricsFilter;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.testing.TestPipeline;

/**
 * The runner of the pipeline tests. Maven runs every class named {@code *PipelineTest} once on each
 * runner, so a new one needs only to take its pipeline from here.
 */
public final class Runners {
  /** {@code DirectRunner}, {@code FlinkRunner}, {@code PortableFlink} or {@code SparkInBatch}. */
  private static final String RUNNER = System.getProperty("mullion.test.runner", "DirectRunner");

  private static final Map<String, Class<?>> OUR_RUNNERS =
      Map.of("PortableFlink", PortableFlink.class, "SparkInBatch", SparkInBatch.class);

  private Runners() {}

  /** Whether it is Flink, classic or portable, whose wall clock a TestStream cannot move. */
  public static boolean isFlink() {
    return RUNNER.contains("Flink");
  }

  public static boolean isClassicFlink() {
    return RUNNER.equals("FlinkRunner");
  }

  public static TestPipeline pipeline() {
    return TestPipeline.fromOptions(options());
  }

  public static PipelineOptions options() {
    Class<?> ours = OUR_RUNNERS.get(RUNNER);
    return PipelineOptionsFactory.fromArgs(
            "--runner=" + (ours == null ? RUNNER : ours.getName()),
            "--parallelism=2",
            "--flinkConfDir=" + Runners.class.getResource("/flink").getPath(),
            "--useDataStreamForBatch=true",
            // An open bundle holds the watermark, and a TestStream would run on past it.
            "--maxBundleSize=1")
        .withoutStrictParsing()
        .create();
  }

  /** Gives events and watermarks one path, so that none overtakes another as a script plays. */
  public static void keepInOrder(Pipeline pipeline) {
    pipeline.getOptions().as(FlinkPipelineOptions.class).setParallelism(1);
  }

  public static void assertNoStateIsLeft(PipelineResult result) {
    long shards = 0;
    for (MetricResult<DistributionResult> left : metrics(result, "cells_left").getDistributions()) {
      assertThat("cells left by " + left.getKey(), left.getAttempted().getSum(), is(0L));
      shards += left.getAttempted().getCount();
    }
    assertThat("shards that saw the end of input", shards, greaterThan(0L));
  }

  public static long counter(PipelineResult result, String name) {
    long total = 0;
    for (MetricResult<Long> counter : metrics(result, name).getCounters()) {
      total += counter.getAttempted();
    }
    return total;
  }

  private static MetricQueryResults metrics(PipelineResult result, String name) {
    result.waitUntilFinish();
    return result
        .metrics()
        .queryMetrics(
            MetricsFilter.builder().addNameFilter(MetricNameFilter.named("mullion", name)).build());
  }
}
