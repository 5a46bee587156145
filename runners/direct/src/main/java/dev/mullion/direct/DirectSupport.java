package dev.mullion.direct;

import dev.mullion.job.RunException;
import dev.mullion.run.JobProfile;
import dev.mullion.run.RunnerSupport;
import dev.mullion.transforms.event.Timing;
import java.io.IOException;
import java.util.Optional;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/** Runs job files on the DirectRunner. */
public final class DirectSupport implements RunnerSupport {
  private volatile @Nullable PipelineResult job;

  @Override
  public String runner() {
    return "DirectRunner";
  }

  @Override
  public void tune(PipelineOptions options, JobProfile job) {
    DirectOptions direct = options.as(DirectOptions.class);
    direct.setBlockOnRun(false);

    // These checks test a pipeline's code, at the price of encoding every element at every stage.
    if (!job.givenOptions().contains("enforceImmutability")) {
      direct.setEnforceImmutability(false);
    }
    if (!job.givenOptions().contains("enforceEncodability")) {
      direct.setEnforceEncodability(false);
    }

    // With more threads, two bundles of one key can reach a sink out of order, and a sink that
    // blocks does not slow the source.
    if (job.kind() != Timing.Kind.BATCH && !job.givenOptions().contains("targetParallelism")) {
      direct.setTargetParallelism(1);
    }
  }

  @Override
  public PipelineResult start(Pipeline pipeline) {
    PipelineResult started = pipeline.run();
    job = started;
    return started;
  }

  /** Cancelling tears each function down, which is when a sink writes the rows that it holds. */
  @Override
  public Optional<String> interrupt() {
    PipelineResult started = job;
    try {
      if (started != null) {
        started.cancel();
      }
      return Optional.empty();
    } catch (IOException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  /**
   * When an {@link Error} strikes the runner's own code, it drops the error and answers {@code
   * RUNNING}, which from any other runner means that the job was handed to a cluster.
   */
  @Override
  public PipelineResult.State await(PipelineResult started) {
    PipelineResult.State state = started.waitUntilFinish();
    if (state == PipelineResult.State.RUNNING) {
      throw new RunException(
          "the DirectRunner stopped without saying why, as it does when out of memory; add"
              + " --runner=FlinkRunner, which streams large inputs, or give Java more with -Xmx in"
              + " MULLION_OPTS");
    }
    return state;
  }
}
