package dev.mullion.run;

import static java.util.stream.Collectors.toMap;

import dev.mullion.job.RunException;
import dev.mullion.jobfile.JobReader;
import dev.mullion.metrics.Owner;
import dev.mullion.metrics.OwnerOptions;
import dev.mullion.plan.JobHistory.SourceEntry;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSink;
import dev.mullion.planner.JobPipeline;
import dev.mullion.run.RunObserver.Ending;
import dev.mullion.source.read.AlignmentOptions;
import dev.mullion.transforms.event.Timing;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.metrics.MetricResults;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job, from checking its inputs to its summary.
 *
 * <p>A run ends once: by committing every sink, or by aborting them all after a failure or Ctrl-C.
 * Whichever of the main thread and the shutdown hook comes first decides, under this object's lock.
 */
public final class JobRun {
  private final JobReader job;
  private final BeamOptions beam;
  private final RunnerSupport support;
  private final List<RunObserver> observers;
  private final long startNanos = System.nanoTime();
  private final List<PlannedSink> prepared = new ArrayList<>();
  private JobPlan plan;
  private @Nullable PipelineResult result;
  private @Nullable ProgressDisplay progress;
  private boolean ended;

  public JobRun(JobReader job, BeamOptions beam, List<RunObserver> observers) {
    this.job = job;
    this.plan = job.plan();
    this.beam = beam;
    this.support = beam.support();
    this.observers = List.copyOf(observers);
  }

  /** Refuses all that {@link #run} would before it starts, and writes nothing. */
  public void check() {
    try {
      tuneAndCheck(job::checkedPlan);
      if (beam.given().contains("runner")) {
        ExactlyOnceCheck.apply(plan, beam);
      }
      Resuming.preview(plan, support);
    } finally {
      support.close();
    }
  }

  /** Runs the job to its end, and throws its failure. */
  public void run() throws IOException {
    Thread hook = new Thread(this::interrupt, "mullion-interrupt");
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      tuneAndCheck(job::planForRun);
      ExactlyOnceCheck.apply(plan, beam);
      PipelineResult started = start();
      if (started != null) {
        await(started);
      }
    } catch (IOException | RuntimeException | Error e) {
      // After Ctrl-C, the failure is only the runner noticing that it was stopped.
      if (fail()) {
        throw e;
      }
    } finally {
      removeUnlessRunning(hook);
    }
  }

  private void tuneAndCheck(Function<List<Path>, JobPlan> checker) {
    if (support.isCluster(beam.options())) {
      plan.checkForCluster();
    }
    advanceTo(checker.apply(observers.stream().flatMap(each -> each.outputs().stream()).toList()));

    support.tune(
        beam.options(),
        new JobProfile(
            JobIdentity.of(plan, beam),
            plan.kind(),
            plan.history().sources().stream().collect(toMap(SourceEntry::name, SourceEntry::input)),
            plan.stateSettings(),
            beam.given(),
            beam.fresh(),
            plan.s3()));
  }

  private synchronized void advanceTo(JobPlan later) {
    plan = later;
  }

  /** Returns null if Ctrl-C came first. */
  private @Nullable PipelineResult start() throws IOException {
    advanceTo(Resuming.takeUp(plan, support));
    if (plan.kind() != Timing.Kind.BATCH) {
      beam.options().as(AlignmentOptions.class).setMeetingSources(MeetingSources.of(plan));
      beam.options().as(OwnerOptions.class).setMetricOwners(Owner.allOf(plan));
    }
    Pipeline pipeline = Pipeline.create(beam.options());
    JobPipeline built = new JobPipeline(plan, pipeline, support.shards());
    synchronized (this) {
      if (ended) {
        return null;
      }
      for (PlannedSink sink : plan.sinks()) {
        prepared.add(sink);
        built.addSink(sink);
      }
      for (RunObserver observer : observers) {
        observer.attach(built, support.isCluster(beam.options()));
      }
    }
    support.handOn(plan.history());
    PipelineResult started = support.start(pipeline);
    synchronized (this) {
      result = started;
      progress = new ProgressDisplay(plan, started, observers, this::elapsed);
      progress.start();
    }
    return started;
  }

  private void await(PipelineResult started) throws IOException {
    PipelineResult.State state = support.await(started);
    if (state == PipelineResult.State.RUNNING) {
      leaveRunning();
      return;
    }
    if (state != PipelineResult.State.DONE) {
      throw new RunException("the job did not finish: the runner reports it " + state);
    }
    for (PlannedSink sink : plan.sinks()) {
      sink.sink().finish();
    }
    commit();
  }

  private synchronized void leaveRunning() {
    if (end()) {
      System.err.println("Submitted; the job goes on running on the cluster.");
      support.close();
    }
  }

  private synchronized void commit() throws IOException {
    if (ended) {
      return;
    }
    stopProgress();
    for (PlannedSink sink : plan.sinks()) {
      sink.sink().commit();
    }
    report(Ending.DONE);
    end();
    support.close();
  }

  /** Returns false if Ctrl-C had ended the run already. */
  private synchronized boolean fail() {
    if (end()) {
      abandon(Ending.FAILED);
      return true;
    }
    return false;
  }

  private synchronized void interrupt() {
    if (end()) {
      if (result != null) {
        support.interrupt().ifPresent(System.err::println);
      }
      abandon(Ending.INTERRUPTED);
    }
  }

  /** Returns whether this call is the one that ends the run. */
  private boolean end() {
    stopProgress();
    boolean first = !ended;
    ended = true;
    return first;
  }

  private void stopProgress() {
    if (progress != null) {
      progress.close();
    }
  }

  private void abandon(Ending ending) {
    for (PlannedSink sink : prepared) {
      attempt("clean up after " + sink.sink().describe(), sink.sink()::abort);
    }
    attempt("report the counts", () -> report(ending));
    support.close();
  }

  private void report(Ending ending) throws IOException {
    if (result == null) {
      return;
    }
    MetricResults metrics = result.metrics();
    Summary summary = Summary.of(plan, metrics);
    if (ending == Ending.DONE) {
      System.err.println(SummaryText.closing(summary, "Done in", elapsed()));
    } else if (ending == Ending.INTERRUPTED) {
      boolean goesOn = plan.kind() == Timing.Kind.LIVE && support.isCluster(beam.options());
      String opening = goesOn ? "Detached after" : "Open windows were not written. Stopped after";
      System.err.println(SummaryText.closing(summary, opening, elapsed()));
    }
    for (RunObserver observer : observers) {
      observer.progress(summary, metrics);
      observer.ended(ending, summary, elapsed());
    }
  }

  /** Does what must not hide the failure that it follows, nor stop the rest of the clearing up. */
  private void attempt(String what, Chore chore) {
    try {
      chore.run();
    } catch (IOException | RuntimeException e) {
      System.err.println(plan.redactor().scrub("could not " + what + ": " + e));
    }
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  private static void removeUnlessRunning(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      // The hook has the last word, and the JVM exits with the signal's status.
    }
  }

  private interface Chore {
    void run() throws IOException;
  }
}
