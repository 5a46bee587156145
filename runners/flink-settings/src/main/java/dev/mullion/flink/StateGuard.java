package dev.mullion.flink;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.runtime.checkpoint.MasterTriggerRestoreHook;
import org.apache.flink.streaming.api.checkpoint.WithMasterCheckpointHook;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes the job's {@link StateManifest} into every checkpoint, and refuses a savepoint that does
 * not fit the job, or a new start that would ignore the job's checkpoint.
 *
 * <p>It runs on the JobManager before any task starts, so it sees the savepoint however it was
 * named, and the submitting machine need not be able to read it.
 */
final class StateGuard
    implements FilterFunction<Long>,
        WithMasterCheckpointHook<StateManifest>,
        MasterTriggerRestoreHook<StateManifest> {
  static final String REFUSAL = "cannot resume from the savepoint: ";

  private static final String UNREADABLE = "Cannot find (checkpoint or savepoint|meta data) file";
  private static final String AFTER_FINISHED =
      "mixed operator finished state|Illegal JobGraph modification";

  /** The job was not started, because of its savepoint. */
  static final class Refusal extends IllegalArgumentException {
    Refusal(String message) {
      super(message);
    }

    Refusal(String message, Throwable cause) {
      super(message, cause);
    }
  }

  /** What a job file's launcher adds. Its checks run on the JobManager, and throw a refusal. */
  interface Launch extends Serializable {
    /** For the manifest. */
    JsonNode describeRun();

    /** Sets the job's plan apart from those of other jobs with its name. */
    String label();

    /** The settings in which a step may differ from its savepoint. */
    Set<String> freeSettings();

    void checkStart();

    void checkRestore(StateManifest planned, StateManifest saved);
  }

  private final StateManifest manifest;
  private final @Nullable Launch launch;
  private final boolean mayDropState;

  StateGuard(StateManifest manifest, @Nullable Launch launch, boolean mayDropState) {
    this.manifest = manifest;
    this.launch = launch;
    this.mayDropState = mayDropState;
  }

  /** Flink takes hooks only from an operator's function. This operator finishes at once. */
  void addTo(StreamExecutionEnvironment environment) {
    environment
        .fromSequence(0, 0)
        .name("Savepoint check")
        .uid(StateManifest.ID + "-source")
        .setParallelism(1)
        .filter(this)
        .name("done")
        .setDescription(launch == null ? "done" : "done " + launch.label())
        .uid(StateManifest.ID)
        .setParallelism(1);
  }

  /**
   * The refusal behind a failed submission. The JobManager sends the guard's own back serialized.
   * Flink's have no type of their own, so only their text tells them.
   */
  static Optional<RuntimeException> refusalIn(Throwable failure) {
    Optional<Refusal> own =
        ExceptionUtils.findSerializedThrowable(
            failure, Refusal.class, Refusal.class.getClassLoader());
    if (own.isPresent()) {
      return Optional.of(new Refusal(String.valueOf(own.get().getMessage()), failure));
    }
    String trace = ExceptionUtils.stringifyException(failure);
    if (Pattern.compile(AFTER_FINISHED).matcher(trace).find()) {
      return Optional.of(
          new Refusal(
              REFUSAL
                  + "a source had finished, wholly or in part, and Flink lets nothing change in the"
                  + " steps that read it. Let the job write in the savepoint's folder or, if the"
                  + " source has ended, give it a new name and add --allowNonRestoredState",
              failure));
    }
    Matcher unreadable = Pattern.compile(UNREADABLE + ".*").matcher(trace);
    return unreadable.find()
        ? Optional.of(new Refusal(REFUSAL + unreadable.group(), failure))
        : Optional.empty();
  }

  @Override
  public void restoreCheckpoint(long checkpointId, @Nullable StateManifest saved) {
    Optional<StateManifest.Misfit> misfit =
        misfit(manifest, saved, launch == null ? Set.of() : launch.freeSettings(), mayDropState);
    if (misfit.isPresent()) {
      throw new Refusal(REFUSAL + misfit.get().message());
    }
    if (saved != null && launch != null) {
      launch.checkRestore(manifest, saved);
    }
    // Under other keys the shards would find no state, and start empty without a word.
    if (manifest.keyGroups() != (saved == null ? ShardPlacement.BY_NUMBER : saved.keyGroups())) {
      throw new Refusal(
          REFUSAL
              + "its shards are not placed as a new job's are, so the submitting machine must read"
              + " it, and did not. Name it with --savepointPath, and submit from where it can be"
              + " read or with --flinkMaster");
    }
  }

  /**
   * The judgement that the submitting machine, {@code mullion check} and the JobManager all make.
   *
   * @param saved null if Mullion did not make the savepoint
   * @param free the settings that may differ
   */
  static Optional<StateManifest.Misfit> misfit(
      StateManifest job, @Nullable StateManifest saved, Set<String> free, boolean mayDropState) {
    if (saved != null) {
      return job.misfitWith(saved, free, mayDropState);
    }
    return mayDropState
        ? Optional.empty()
        : Optional.of(
            new StateManifest.Misfit(
                Set.of(),
                "it was not made by a Mullion job; add --allowNonRestoredState to try anyway"));
  }

  @Override
  public CompletableFuture<StateManifest> triggerCheckpoint(
      long checkpointId, long timestamp, Executor executor) {
    return CompletableFuture.completedFuture(manifest.at(timestamp));
  }

  @Override
  public SimpleVersionedSerializer<StateManifest> createCheckpointDataSerializer() {
    return new StateManifest.Json();
  }

  @Override
  public String getIdentifier() {
    return StateManifest.ID;
  }

  @Override
  public MasterTriggerRestoreHook<StateManifest> createMasterTriggerRestoreHook() {
    if (launch != null) {
      launch.checkStart();
    }
    return this;
  }

  @Override
  public boolean filter(Long value) {
    return false;
  }
}
