package dev.mullion.flink;

import dev.mullion.plan.StateFingerprint;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Objects;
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

  private static final String UNDECIDED = "cannot go on without being told: ";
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

  /**
   * What the submitting machine knows of a job file's run.
   *
   * @param label sets the job's plan apart from those of other jobs with its name
   * @param unconfirmed a search that found nothing there, and that may find more on the cluster
   * @param savepointUnread whether it could not read the savepoint, and so planned the job as new
   */
  record Launch(
      StateManifest.Run run,
      String label,
      @Nullable CheckpointSearch unconfirmed,
      boolean savepointUnread)
      implements Serializable {}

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

  /** Asks the user to decide about a checkpoint of which {@code doubt} is said. */
  static String choiceAbout(String checkpoint, String doubt) {
    return "%sthe checkpoint %s %s. Add --savepointPath=%s to resume from it, or --fresh to start anew"
        .formatted(UNDECIDED, checkpoint, doubt, checkpoint);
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
    Optional<StateManifest.Misfit> misfit = misfit(manifest, saved, launch != null, mayDropState);
    if (misfit.isPresent()) {
      throw new Refusal(REFUSAL + misfit.get().message());
    }
    if (saved != null && launch != null) {
      refuseOtherHistory(saved, launch);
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

  private void refuseOtherHistory(StateManifest saved, Launch planned) {
    if (planned.savepointUnread()) {
      refuseWhatNeededReading(saved, planned.run());
    }
    StateManifest.Run before = saved.run();
    if (before != null && !planned.run().history().continuesAggregatesOf(before.history())) {
      throw new Refusal(
          REFUSAL
              + "its steps have had other aggregates than the job was planned with, so the submitting"
              + " machine must read the savepoint that Flink restores. Name it with --savepointPath,"
              + " and run flink run where it can be read, or use bin/mullion with --flinkMaster");
    }
  }

  /**
   * The judgement that the submitting machine, {@code mullion check} and the JobManager all make.
   *
   * @param saved null if Mullion did not make the savepoint
   * @param isJobFile whether the job can change its aggregates, as a user's own pipeline cannot
   */
  static Optional<StateManifest.Misfit> misfit(
      StateManifest job, @Nullable StateManifest saved, boolean isJobFile, boolean mayDropState) {
    if (saved != null) {
      return job.misfitWith(
          saved, isJobFile ? Set.of(StateFingerprint.COMPUTE) : Set.of(), mayDropState);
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
    if (launch != null && launch.unconfirmed() != null) {
      refuseIgnoring(launch.unconfirmed(), launch.run().id());
    }
    return this;
  }

  @Override
  public boolean filter(Long value) {
    return false;
  }

  /**
   * Source numbers, partial windows and the rule for keys come from the savepoint, unless it has
   * nothing to say of them.
   */
  private void refuseWhatNeededReading(StateManifest saved, StateManifest.Run run) {
    StateManifest.Run before = saved.run();
    boolean asPlanned =
        before != null
            && saved.steps().keySet().equals(manifest.steps().keySet())
            && before.history().sources().equals(run.history().sources())
            && before.history().stepsKeyedAsWritten().isEmpty()
            && before.history().stepsSeeFrom().values().stream()
                .allMatch(time -> time == Event.MIN_TIME);
    if (!asPlanned) {
      throw new Refusal(
          REFUSAL
              + "the job's sources or steps have changed, it has had partial results, or its state"
              + " began in format 1, so the submitting machine must read the savepoint, and cannot."
              + " Run flink run where it can, or use bin/mullion with --flinkMaster");
    }
  }

  private static void refuseIgnoring(CheckpointSearch search, String ownRun) {
    try {
      // After a failover of the JobManager, the newest checkpoint is this run's.
      CheckpointSearch.Found found =
          search.run().filter(newest -> !ownRun.equals(newest.run())).orElse(null);
      if (found != null) {
        throw new Refusal(
            choiceAbout(
                found.location(),
                Objects.requireNonNullElse(
                    found.doubt(), "is this job's, but the submitting machine does not see it")));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
