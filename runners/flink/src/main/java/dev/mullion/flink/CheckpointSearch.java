package dev.mullion.flink;

import static java.util.Collections.disjoint;

import dev.mullion.plan.JobHistory;
import dev.mullion.run.JobIdentity;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Looks for the checkpoint from which a job should go on, in a folder that other jobs may share.
 *
 * @param sources each source's name, and its topic or else its kind
 * @param steps the names of the stateful steps
 */
record CheckpointSearch(
    String folder, JobIdentity job, Map<String, String> sources, Set<String> steps)
    implements Serializable {

  /**
   * A checkpoint that the job must not ignore.
   *
   * @param run the id of the run that made it, if that is known
   * @param doubt why it may not be this job's; null if it surely is
   */
  record Found(String location, long takenAt, @Nullable String run, @Nullable String doubt)
      implements Serializable {}

  /** The job's own newest. One that is in doubt counts only if it has none, or if it is damaged. */
  Optional<Found> run() throws IOException {
    List<Found> ownOrDamaged = new ArrayList<>();
    List<Found> similar = new ArrayList<>();
    for (Path checkpoint : RetainedCheckpoints.under(new Path(folder))) {
      try {
        StateManifest manifest = StoredCheckpoint.at(checkpoint.toString()).manifest().orElse(null);
        RunRecord run = manifest == null ? null : RunRecord.in(manifest);
        if (manifest != null && run != null && run.job().equals(job)) {
          ownOrDamaged.add(new Found(checkpoint.toString(), manifest.takenAt(), run.id(), null));
        } else if (manifest != null && resembles(manifest)) {
          similar.add(inDoubt(checkpoint, whyInDoubt(manifest)));
        }
      } catch (IOException e) {
        // A running job deletes each checkpoint when it has made the next.
        if (checkpoint.getFileSystem().exists(metadataOf(checkpoint))) {
          ownOrDamaged.add(inDoubt(checkpoint, "cannot be read (" + e.getMessage() + ")"));
        }
      }
    }
    long endedAt = endedAt();
    return (ownOrDamaged.isEmpty() ? similar : ownOrDamaged)
        .stream()
            .filter(found -> found.takenAt() > endedAt)
            .max(Comparator.comparingLong(Found::takenAt));
  }

  /**
   * Notes that the job's input has ended. Flink then deletes the run's checkpoints, and those of
   * the runs before it hold windows that have since been written.
   */
  void markEnded() throws IOException {
    endMark().getFileSystem().create(endMark(), FileSystem.WriteMode.OVERWRITE).close();
  }

  private long endedAt() throws IOException {
    return endMark().getFileSystem().exists(endMark()) ? changedAt(endMark()) : Long.MIN_VALUE;
  }

  private Path endMark() {
    return new Path(folder, "." + job.in("") + ".ended");
  }

  /** Whether it could be this job's, after a move, a change of a parameter or an upgrade. */
  private boolean resembles(StateManifest saved) {
    boolean alike =
        steps.isEmpty() || saved.steps().isEmpty() || !disjoint(steps, saved.steps().keySet());
    RunRecord run = RunRecord.in(saved);
    if (run == null) {
      return alike && !disjoint(sources.keySet(), saved.sources());
    }
    return alike
        && run.job().name().equals(job.name())
        && run.history().sources().stream()
            .map(JobHistory.SourceEntry::input)
            .anyMatch(sources::containsValue);
  }

  private static String whyInDoubt(StateManifest saved) {
    return saved.run() == null
        ? "is of a job like this one, and has format 1, which does not say which job made it"
        : "is of a job with this name, which ran from another path or with other --set values";
  }

  private static Found inDoubt(Path checkpoint, String doubt) throws IOException {
    return new Found(checkpoint.toString(), changedAt(metadataOf(checkpoint)), null, doubt);
  }

  private static Path metadataOf(Path checkpoint) {
    return new Path(checkpoint, RetainedCheckpoints.METADATA);
  }

  private static long changedAt(Path file) throws IOException {
    return file.getFileSystem().getFileStatus(file).getModificationTime();
  }
}
