package dev.mullion.run;

import dev.mullion.plan.JobHistory;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;

/**
 * Gives one Beam runner its tuned, safe settings, and runs a pipeline on it. Implementations are
 * found by {@code ServiceLoader}, so this module depends on no runner. An instance serves one run.
 */
public interface RunnerSupport {
  /** The runner's simple class name, as in {@code --runner=FlinkRunner}. */
  String runner();

  /**
   * Sets the options, before the pipeline is built or any sink prepared.
   *
   * @throws dev.mullion.job.JobException if the options cannot work for this job
   */
  void tune(PipelineOptions options, JobProfile job);

  /** Whether the workers are other processes, whose stdout and stderr the user does not see. */
  default boolean isCluster(PipelineOptions options) {
    return false;
  }

  /**
   * Chooses the checkpoint that the run goes on from, and keeps a second copy of the job away until
   * {@link #close}. A run calls it after {@link #tune}.
   *
   * @param sinks the names of the job's sinks, some of which may have state
   * @throws dev.mullion.job.JobException if it is not safe to start
   */
  default Resumption resume(Set<String> sinks) throws IOException {
    return new Resumption.Anew();
  }

  /** What {@link #resume} would make of the savepoint that the options name. It writes nothing. */
  default Optional<ResumePreview> previewResume(Set<String> sinks) {
    return Optional.empty();
  }

  /**
   * Whether the run makes checkpoints with which sinks can deliver exactly once. Ask after tuning.
   */
  default boolean makesCheckpoints(PipelineOptions options) {
    return false;
  }

  /** How many shards suit this runner and job, if not the default. Saved state fixes the number. */
  default OptionalInt shards() {
    return OptionalInt.empty();
  }

  /**
   * Starts {@code pipeline} and returns at once. The result's metrics are polled during the run.
   */
  PipelineResult start(Pipeline pipeline);

  /** Takes what the run's checkpoints are to hold, before {@link #start}. */
  default void handOn(JobHistory history) {}

  /**
   * Waits for the job to end, and throws its failure. Returns {@code RUNNING} if the job was handed
   * to a cluster and goes on there.
   */
  default PipelineResult.State await(PipelineResult started) throws IOException {
    return started.waitUntilFinish();
  }

  /**
   * Called on Ctrl-C, from a shutdown hook, once the job has started. It must not drain the job,
   * which would emit unfinished windows as final.
   *
   * @return what to tell the user, such as how to resume
   */
  default Optional<String> interrupt() {
    return Optional.empty();
  }

  /** Releases what {@link #tune} made, such as a temporary folder. Always called, last. */
  default void close() {}
}
