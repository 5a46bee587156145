package dev.mullion.local;

import dev.mullion.direct.DirectSupport;
import dev.mullion.run.JobProfile;
import dev.mullion.run.RunnerSupport;
import dev.mullion.transforms.event.Timing;
import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * Runs a finite job on the {@link LocalRunner}. The DirectRunner takes a live job, one with an
 * option of its own, and one whose custom sink needs more of Beam.
 */
public final class LocalSupport implements RunnerSupport {
  private static final Set<String> DIRECT_OPTIONS =
      Set.of("targetParallelism", "enforceImmutability", "enforceEncodability", "blockOnRun");

  /**
   * A batch works on one shard at a time. A small one fits the processor's cache, and its state is
   * garbage before the collector has to move it.
   */
  private static final int BATCH_SHARDS = 512;

  private final DirectSupport direct = new DirectSupport();
  private @Nullable JobProfile profile;
  private volatile @Nullable LocalJob job;

  @Override
  public String runner() {
    return "LocalRunner";
  }

  @Override
  public void tune(PipelineOptions options, JobProfile tuned) {
    profile = tuned;
    options.setRunner(LocalRunner.class);
  }

  @Override
  public OptionalInt shards() {
    return Objects.requireNonNull(profile).kind() == Timing.Kind.BATCH
        ? OptionalInt.of(BATCH_SHARDS)
        : OptionalInt.empty();
  }

  @Override
  public PipelineResult start(Pipeline pipeline) {
    JobProfile tuned = Objects.requireNonNull(profile);
    PipelineOptions options = pipeline.getOptions();
    Optional<Graph> graph =
        tuned.kind() != Timing.Kind.LIVE
                && Collections.disjoint(tuned.givenOptions(), DIRECT_OPTIONS)
            ? Graph.of(pipeline)
            : Optional.empty();
    if (graph.isEmpty()) {
      options.setRunner(DirectRunner.class);
      direct.tune(options, tuned);
      return direct.start(pipeline);
    }
    LocalJob started = LocalJob.start(graph.get(), options, Limits.ofThisMachine());
    job = started;
    return started;
  }

  @Override
  public Optional<String> interrupt() {
    return direct.interrupt();
  }

  @Override
  public void close() {
    LocalJob started = job;
    if (started != null) {
      started.cancel();
    }
  }
}
