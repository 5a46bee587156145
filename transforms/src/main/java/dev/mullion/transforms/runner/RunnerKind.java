package dev.mullion.transforms.runner;

import java.util.Set;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.StreamingOptions;
import org.apache.beam.sdk.values.PCollection;

/** What a stateful step may ask of the runner that its pipeline is built for. */
@Internal
public enum RunnerKind {
  /** As {@link #CLASSIC}, but with one watermark for a whole step, and with slow timers. */
  DIRECT,

  /** Shows a function its input watermark, and has map state. */
  CLASSIC,

  /**
   * Has only what Beam's portable harness gives on every runner: values, bags and timers. There a
   * timer's {@code getCurrentRelativeTime()} is the element's own time, not the watermark.
   */
  PORTABLE;

  private static final String DIRECT_RUNNER = "org.apache.beam.runners.direct.DirectRunner";

  private static final Set<String> CLASSIC_RUNNERS =
      Set.of(
          "org.apache.beam.runners.flink.FlinkRunner",
          "org.apache.beam.runners.flink.TestFlinkRunner",
          "dev.mullion.local.LocalRunner");

  private static final String SPARK_PACKAGE = "org.apache.beam.runners.spark.";
  private static final String TWISTER2_PACKAGE = "org.apache.beam.runners.twister2.";

  /**
   * The kind of runner that a stateful step on this input will have.
   *
   * @throws IllegalArgumentException if the step cannot be right on that runner
   */
  public static RunnerKind of(PCollection<?> input) {
    PipelineOptions options = input.getPipeline().getOptions();
    boolean streams =
        input.isBounded() == PCollection.IsBounded.UNBOUNDED
            || options.as(StreamingOptions.class).isStreaming();
    return of(options.getRunner().getName(), streams);
  }

  static RunnerKind of(String runnerClass, boolean streams) {
    String name = runnerClass.substring(runnerClass.lastIndexOf('.') + 1);
    if (runnerClass.startsWith(TWISTER2_PACKAGE)) {
      throw new IllegalArgumentException(
          "this step needs state and timers, which %s does not have; use a runner that has them, such as FlinkRunner"
              .formatted(name));
    }
    if (runnerClass.startsWith(SPARK_PACKAGE) && streams) {
      throw new IllegalArgumentException(
          "this step needs event-time timers, which %s has only in batch; give it a bounded input and leave --streaming off, or run the stream on FlinkRunner"
              .formatted(name));
    }
    if (runnerClass.equals(DIRECT_RUNNER)) {
      return DIRECT;
    }
    return CLASSIC_RUNNERS.contains(runnerClass) ? CLASSIC : PORTABLE;
  }
}
