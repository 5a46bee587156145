package dev.mullion.flink;

import dev.mullion.job.JobException;
import dev.mullion.plan.JobHistory;
import dev.mullion.run.JobProfile;
import dev.mullion.run.ResumePreview;
import dev.mullion.run.Resumption;
import dev.mullion.transforms.event.Timing;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a run of a job file starts from, so that the same command goes on where it stopped.
 */
final class Resumer implements Closeable {
  private final TunedFlink flink;
  private final JobProfile job;
  private final boolean mayDropState;

  /** Null unless the job is live, and keeps its checkpoints in a folder of the user's. */
  private final @Nullable CheckpointSearch search;

  private @Nullable Closeable lock;
  private @Nullable Resumable resumed;
  private boolean resumedByItself;
  private boolean savepointUnread;

  Resumer(TunedFlink flink, JobProfile job, boolean mayDropState) {
    this.mayDropState = mayDropState;
    this.flink = flink;
    this.job = job;
    String folder = job.kind() == Timing.Kind.LIVE ? flink.durableFolder() : null;
    search =
        folder == null
            ? null
            : new CheckpointSearch(
                folder, job.identity(), job.sources(), Set.copyOf(job.statefulSteps().keySet()));
    if (job.fresh() && flink.savepoint() != null) {
      throw new JobException("--fresh starts anew, and a savepoint resumes; leave out one of them");
    }
    if (search == null || job.fresh()) {
      flink.refuseIdleAllowance();
    }
  }

  Resumption resume(Set<String> sinks) throws IOException {
    if (search != null) {
      refuseSecondCopy(search.folder());
      if (flink.savepoint() == null && !job.fresh()) {
        resumeFromNewest(search);
      }
    }
    String savepoint = flink.savepoint();
    if (savepoint == null) {
      return new Resumption.Anew();
    }
    try {
      Resumable found = flink.read(() -> Resumable.at(savepoint));
      Optional<StateManifest.Misfit> misfit = misfitOf(found, sinks);
      if (misfit.isPresent()) {
        throw new JobException(StateGuard.REFUSAL + misfit.get().message() + wayOut());
      }
      flink.resumeFrom(found.location());
      resumed = found;
      return new Resumption.From(found.job());
    } catch (IOException e) {
      if (flink.target().place() == Target.Place.FLINK_RUN) {
        savepointUnread = true;
        return new Resumption.Unread();
      }
      throw new JobException(StateGuard.REFUSAL + e.getMessage(), e);
    }
  }

  /** What {@link #resume} would find in the savepoint that was named, if one was. */
  Optional<ResumePreview> preview(Set<String> sinks) {
    String savepoint = flink.savepoint();
    if (savepoint == null) {
      return Optional.empty();
    }
    Resumable found;
    try {
      found = flink.read(() -> Resumable.inspect(savepoint));
    } catch (IOException e) {
      throw new JobException(StateGuard.REFUSAL + e.getMessage(), e);
    }
    Optional<StateManifest.Misfit> misfit = misfitOf(found, sinks);
    return Optional.of(
        new ResumePreview(
            found.job(),
            misfit.map(StateManifest.Misfit::names).orElse(Set.of()),
            misfit.map(it -> StateGuard.REFUSAL + it.message()).orElse(null)));
  }

  private Optional<StateManifest.Misfit> misfitOf(Resumable found, Set<String> sinks) {
    Set<String> ends = new HashSet<>(sinks);
    ends.addAll(job.sources().keySet());
    StateManifest saved = found.manifest();
    StateManifest foreseen =
        StateManifest.foreseen(
            job.statefulSteps(), ends, Objects.requireNonNullElse(saved, StateManifest.EMPTY));
    return StateGuard.misfit(foreseen, saved, JobLaunch.FREE_SETTINGS, mayDropState);
  }

  /** What the JobManager should record, and check where this machine could not. */
  JobLaunch launch(JobHistory history) {
    boolean confirmed = flink.savepoint() != null || job.fresh() || flink.target().isEmbedded();
    return new JobLaunch(
        new RunRecord(job.identity(), UUID.randomUUID().toString(), history),
        search == null ? "" : SingleCopy.label(job.identity(), search.folder()),
        confirmed ? null : search,
        savepointUnread);
  }

  /** Fits the checkpoint to the job's final {@code graph}; see {@link EndedBranches}. */
  void fitTo(StreamGraph graph) {
    if (resumed == null || !resumed.isCopy() || !resumed.ended().any()) {
      return;
    }
    Map<OperatorID, OperatorID> added = resumed.ended().newIn(graph);
    if (added.isEmpty()) {
      return;
    }
    String copy = resumed.location();
    try {
      flink.read(
          () -> {
            EndedBranches.finish(added, copy);
            return true;
          });
    } catch (IOException e) {
      throw new JobException(StateGuard.REFUSAL + e.getMessage(), e);
    }
  }

  /** What to add to a refusal of the checkpoint. */
  String wayOut() {
    return resumedByItself ? "\nTo start anew without that checkpoint, add --fresh." : "";
  }

  /** What to say of a run that was stopped after {@code checkpoint}. */
  String howToGoOn(String checkpoint) {
    return search == null
        ? "To go on from here, add --savepointPath=" + checkpoint
        : "To go on from here, run it again without --fresh or --savepointPath, or with --savepointPath="
            + checkpoint;
  }

  /** The job has ended well. On a cluster that may be a stop, after which it should go on. */
  void ended() throws IOException {
    if (search != null && flink.target().isEmbedded()) {
      search.markEnded();
    }
  }

  @Override
  public void close() throws IOException {
    if (lock != null) {
      lock.close();
    }
  }

  private void refuseSecondCopy(String folder) throws IOException {
    Target target = flink.target();
    if (target.isEmbedded()) {
      lock = SingleCopy.lock(job.identity(), folder);
    } else if (target.isPlainSession()) {
      SingleCopy.refuseAnotherOn(new FlinkRest(target.address()), job.identity(), folder);
    }
  }

  private void resumeFromNewest(CheckpointSearch inFolder) throws IOException {
    Optional<CheckpointSearch.Found> newest;
    try {
      newest = flink.read(() -> inFolder.run().stream().toList()).stream().findFirst();
    } catch (IOException e) {
      if (flink.target().place() == Target.Place.FLINK_RUN) {
        return;
      }
      throw new IOException(
          "cannot look for the job's checkpoints in %s: %s"
              .formatted(inFolder.folder(), e.getMessage()));
    }
    if (newest.isEmpty()) {
      System.err.println(
          "Starting anew: there is no checkpoint to go on from in " + inFolder.folder());
      return;
    }
    String location = newest.get().location();
    if (newest.get().doubt() != null) {
      throw new JobException(JobLaunch.choiceAbout(location, newest.get().doubt()));
    }
    System.err.println("Resuming from " + location + "; --fresh would start anew.");
    flink.resumeFrom(location);
    resumedByItself = true;
  }
}
