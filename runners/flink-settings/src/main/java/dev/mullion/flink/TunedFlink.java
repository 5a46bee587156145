package dev.mullion.flink;

import dev.mullion.transforms.event.Timing;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.FlinkRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Runs a pipeline on Flink with the settings that Mullion's transforms are made for.
 *
 * <pre>{@code
 * TunedFlink flink = TunedFlink.of(options, Timing.Kind.LIVE);
 * Pipeline pipeline = Pipeline.create(options);
 * // ... apply transforms ...
 * flink.run(pipeline).waitUntilFinish();
 * }</pre>
 *
 * <p>Every setting is only a default. A Beam option that was set wins, and so does a key in {@code
 * --flinkConfDir}, in {@code FLINK_CONF_DIR} or in the cluster's own configuration.
 */
public final class TunedFlink {
  private final FlinkPipelineOptions options;
  private final Target target;
  private final Defaults defaults;
  private final Map<String, Map<String, String>> steps;

  private TunedFlink(Defaults defaults, Map<String, Map<String, String>> steps) {
    this.options = defaults.options();
    this.target = defaults.target();
    this.defaults = defaults;
    this.steps = steps;
  }

  /**
   * Fills in what {@code options} leaves unsaid. Call it before building the pipeline.
   *
   * @param kind the weakest promise among the pipeline's sources
   * @throws IllegalArgumentException if the options could lose data or would be ignored
   */
  public static TunedFlink of(PipelineOptions options, Timing.Kind kind) {
    TunedFlink flink = tune(options, kind);
    if (flink.target.isEmbedded()) {
      Runtime.getRuntime().addShutdownHook(new Thread(flink::removeScratch));
    }
    flink.refuseIdleAllowance();
    return flink;
  }

  /**
   * As {@link #of}, for a caller that may yet find a checkpoint to resume from, and that calls
   * {@link #removeScratch}.
   */
  static TunedFlink tune(PipelineOptions options, Timing.Kind kind) {
    FlinkPipelineOptions flink = options.as(FlinkPipelineOptions.class);
    flink.setRunner(FlinkRunner.class);
    Defaults defaults = new Defaults(flink, Target.of(flink));
    try {
      ClusterKeys.apply(defaults);
      Tuning.apply(defaults, kind);
      Recovery.apply(defaults, kind);
    } catch (RuntimeException refused) {
      defaults.removeScratch();
      throw refused;
    }
    return new TunedFlink(defaults, Map.of());
  }

  /**
   * Names what shapes each stateful step's state, as step to setting to value. Checkpoints keep it,
   * and a job whose step differs from the one in its savepoint is refused with the difference.
   */
  public TunedFlink withSteps(Map<String, Map<String, String>> newSteps) {
    return new TunedFlink(defaults, newSteps);
  }

  /**
   * Submits the pipeline and returns at once. Unlike that of {@link Pipeline#run}, the result can
   * cancel an embedded job and has metrics while the job runs.
   *
   * @throws IllegalArgumentException if the pipeline does not fit its savepoint
   */
  public PipelineResult run(Pipeline pipeline) {
    return submit(pipeline);
  }

  boolean isAttached() {
    return target.isAttached(options);
  }

  FlinkJob submit(Pipeline pipeline) {
    return submit(pipeline, null, graph -> {});
  }

  FlinkJob submit(Pipeline pipeline, StateGuard.@Nullable Launch launch, GraphEdit edit) {
    return Submission.submit(
        pipeline, options, target, defaults.configuration(), steps, launch, edit, savedKeyGroups());
  }

  private OptionalInt savedKeyGroups() {
    String savepoint = savepoint();
    if (savepoint == null) {
      return OptionalInt.empty();
    }
    try {
      return OptionalInt.of(
          read(
              () ->
                  StoredCheckpoint.at(savepoint)
                      .manifest()
                      .map(StateManifest::keyGroups)
                      .orElse(ShardPlacement.BY_NUMBER)));
    } catch (IOException unreadable) {
      // The job is planned as a new one, and StateGuard refuses it if that was wrong.
      return OptionalInt.empty();
    }
  }

  /** This machine may lack the cluster's disks, or its plugin for their file system. */
  <T> T read(ClusterLookup.Question<T> question) throws IOException {
    try {
      return question.answer();
    } catch (IOException e) {
      if (target.place() != Target.Place.MASTER) {
        throw e;
      }
      return ClusterLookup.ask(bareClusterKeys(), question);
    }
  }

  void removeScratch() {
    defaults.removeScratch();
  }

  /** The keys that go with the job. */
  Configuration configuration() {
    return defaults.configuration();
  }

  Target target() {
    return target;
  }

  /** The keys for a job on the same cluster that has nothing else to do with this one. */
  Configuration bareClusterKeys() {
    Configuration keys = new Configuration();
    keys.set(RestOptions.ADDRESS, target.address().getHost());
    keys.set(RestOptions.PORT, target.address().getPort());
    Submission.aimAtMaster(keys, options);
    return keys;
  }

  @Nullable String savepoint() {
    return options.getSavepointPath();
  }

  void resumeFrom(String checkpoint) {
    Recovery.resumeFrom(checkpoint, options, defaults.configuration());
  }

  void refuseIdleAllowance() {
    if (savepoint() == null && options.getAllowNonRestoredState()) {
      throw new IllegalArgumentException(
          "--allowNonRestoredState has no effect without a savepoint; add --savepointPath");
    }
  }

  /** The folder of the job's checkpoints, if it makes any and they outlive it. */
  @Nullable String durableFolder() {
    return options.getCheckpointingInterval() > 0
        ? Recovery.durable(options.getStateBackendStoragePath())
        : null;
  }

  /** The last checkpoint of a job that has ended, if it is in a folder of the user's. */
  Optional<String> retainedCheckpoint(FlinkJob job) throws IOException {
    String folder = durableFolder();
    return folder == null
        ? Optional.empty()
        : RetainedCheckpoints.latest(new Path(folder, job.id()));
  }
}
