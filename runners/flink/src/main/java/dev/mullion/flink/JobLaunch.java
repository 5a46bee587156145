package dev.mullion.flink;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mullion.plan.StateFingerprint;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the submitting machine knows of a job file's run.
 *
 * @param unconfirmed a search that found nothing there, and that may find more on the cluster
 * @param savepointUnread whether it could not read the savepoint, and so planned the job as new
 */
record JobLaunch(
    RunRecord run, String label, @Nullable CheckpointSearch unconfirmed, boolean savepointUnread)
    implements StateGuard.Launch {
  /** A job file's steps can change their aggregates, as a user's own pipeline cannot. */
  static final Set<String> FREE_SETTINGS = Set.of(StateFingerprint.COMPUTE);

  private static final String UNDECIDED = "cannot go on without being told: ";

  /** Asks the user to decide about a checkpoint of which {@code doubt} is said. */
  static String choiceAbout(String checkpoint, String doubt) {
    return "%sthe checkpoint %s %s. Add --savepointPath=%s to resume from it, or --fresh to start anew"
        .formatted(UNDECIDED, checkpoint, doubt, checkpoint);
  }

  @Override
  public JsonNode describeRun() {
    return run.toJson();
  }

  @Override
  public Set<String> freeSettings() {
    return FREE_SETTINGS;
  }

  @Override
  public void checkStart() {
    if (unconfirmed != null) {
      refuseIgnoring(unconfirmed, run.id());
    }
  }

  @Override
  public void checkRestore(StateManifest planned, StateManifest saved) {
    if (savepointUnread) {
      refuseWhatNeededReading(planned, saved);
    }
    RunRecord before = RunRecord.in(saved);
    if (before != null && !run.history().continuesAggregatesOf(before.history())) {
      throw new StateGuard.Refusal(
          StateGuard.REFUSAL
              + "its steps have had other aggregates than the job was planned with, so the submitting"
              + " machine must read the savepoint that Flink restores. Name it with --savepointPath,"
              + " and run flink run where it can be read, or use bin/mullion with --flinkMaster");
    }
  }

  /**
   * Source numbers, partial windows and the rule for keys come from the savepoint, unless it has
   * nothing to say of them.
   */
  private void refuseWhatNeededReading(StateManifest planned, StateManifest saved) {
    RunRecord before = RunRecord.in(saved);
    boolean asPlanned =
        before != null
            && saved.steps().keySet().equals(planned.steps().keySet())
            && before.history().sources().equals(run.history().sources())
            && before.history().stepsKeyedAsWritten().isEmpty()
            && before.history().stepsSeeFrom().values().stream()
                .allMatch(time -> time == Event.MIN_TIME);
    if (!asPlanned) {
      throw new StateGuard.Refusal(
          StateGuard.REFUSAL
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
        throw new StateGuard.Refusal(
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
