package dev.mullion.transforms.testing;

import java.util.List;
import java.util.UUID;
import org.apache.beam.model.pipeline.v1.RunnerApi;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.FlinkPipelineRunner;
import org.apache.beam.runners.fnexecution.provisioning.JobInfo;
import org.apache.beam.runners.fnexecution.translation.PipelineTranslatorUtils;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.PipelineRunner;
import org.apache.beam.sdk.metrics.MetricsEnvironment;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PortablePipelineOptions;
import org.apache.beam.sdk.util.construction.Environments;
import org.apache.beam.sdk.util.construction.PipelineOptionsTranslation;
import org.apache.beam.sdk.util.construction.PipelineTranslation;

/**
 * Does what Flink's job server does with a portable pipeline, all in this JVM. The harness talks to
 * the runner through in-process channels, so it opens no port.
 */
public final class PortableFlink extends PipelineRunner<PipelineResult> {
  private PortableFlink() {}

  public static PortableFlink fromOptions(PipelineOptions options) {
    return new PortableFlink();
  }

  @Override
  public PipelineResult run(Pipeline pipeline) {
    FlinkPipelineOptions options = pipeline.getOptions().as(FlinkPipelineOptions.class);
    options
        .as(PortablePipelineOptions.class)
        .setDefaultEnvironmentType(Environments.ENVIRONMENT_EMBEDDED);
    options.setFilesToStage(List.of());
    options.setFlinkConfDir(PortableFlink.class.getResource("/portable-flink").getPath());
    // A bundle that a timer began ends only by the clock.
    options.setMaxBundleTimeMills(4L);

    PacedStream.pace(pipeline);
    RunnerApi.Pipeline proto = PipelineTranslation.toProto(pipeline);
    // Without this, no bundle ends before the input does.
    options.setStreaming(PipelineTranslatorUtils.hasUnboundedPCollections(proto));
    JobInfo job =
        JobInfo.create(
            UUID.randomUUID().toString(),
            options.getJobName(),
            "",
            PipelineOptionsTranslation.toProto(options));
    try {
      return new FlinkPipelineRunner(options, null, List.of()).run(proto, job);
    } catch (Exception e) {
      throw new Pipeline.PipelineExecutionException(e);
    } finally {
      // The runner turns this off, and TestPipeline would then not check that each PAssert ran.
      MetricsEnvironment.setMetricsSupported(true);
    }
  }
}
