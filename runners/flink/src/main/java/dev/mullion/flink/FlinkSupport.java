package dev.mullion.flink;

import static java.util.Objects.requireNonNull;

import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import dev.mullion.plan.JobHistory;
import dev.mullion.run.JobProfile;
import dev.mullion.run.ResumePreview;
import dev.mullion.run.Resumption;
import dev.mullion.run.RunnerSupport;
import dev.mullion.storage.S3Store;
import dev.mullion.storage.StoragePath;
import dev.mullion.transforms.event.Timing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Runs job files on Flink. */
public final class FlinkSupport implements RunnerSupport {
  private static final String JOB_JAR = "mullion-job.jar";

  private @Nullable TunedFlink flink;
  private @Nullable Resumer resumer;
  private @Nullable ReconcileOperators reconciling;
  private StateGuard.@Nullable Launch launch;
  private boolean outlivesClient;
  private boolean fresh;
  private Resumption resumption = new Resumption.Anew();
  private volatile @Nullable FlinkJob job;

  @Override
  public String runner() {
    return "FlinkRunner";
  }

  @Override
  public boolean isCluster(PipelineOptions options) {
    return Target.placeOf(options.as(FlinkPipelineOptions.class)) != Target.Place.EMBEDDED;
  }

  @Override
  public void tune(PipelineOptions options, JobProfile profile) {
    FlinkPipelineOptions flinkOptions = options.as(FlinkPipelineOptions.class);
    if (!profile.givenOptions().contains("jobName")) {
      options.setJobName(profile.identity().name());
    }
    try {
      flink = TunedFlink.tune(options, profile.kind()).withSteps(profile.statefulSteps());
      reach(profile.s3(), flink);
      resumer = new Resumer(flink, profile, flinkOptions.getAllowNonRestoredState());
      reconciling = new ReconcileOperators(flinkOptions, profile.identity(), profile.fresh());
    } catch (IllegalArgumentException e) {
      throw new JobException(String.valueOf(e.getMessage()), e);
    } catch (UncheckedIOException e) {
      throw new RunException(String.valueOf(e.getMessage()), e);
    }
    if (profile.kind() != Timing.Kind.LIVE && !flink.isAttached()) {
      throw new JobException(
          "a finite run publishes its files and its summary when it ends, so it cannot be detached;"
              + " leave out --attachedMode=false, or flink run's -d");
    }
    if (Target.placeOf(flinkOptions) == Target.Place.MASTER) {
      List<String> jars = new ArrayList<>(List.of(jobJar().toString()));
      Optional.ofNullable(flinkOptions.getFilesToStage()).ifPresent(jars::addAll);
      flinkOptions.setFilesToStage(jars);
    }
    fresh = profile.fresh();
    outlivesClient = profile.kind() == Timing.Kind.LIVE && isCluster(options);
  }

  @Override
  public Resumption resume(Set<String> sinks) throws IOException {
    resumption = requireNonNull(resumer).resume(sinks);
    return resumption;
  }

  @Override
  public boolean makesCheckpoints(PipelineOptions options) {
    return Outboxes.workWith(options.as(FlinkPipelineOptions.class));
  }

  @Override
  public Optional<ResumePreview> previewResume(Set<String> sinks) {
    return requireNonNull(resumer).preview(sinks);
  }

  @Override
  public void handOn(JobHistory history) {
    launch = requireNonNull(resumer).launch(history);
  }

  @Override
  public PipelineResult start(Pipeline pipeline) {
    var outboxes =
        new Outboxes(pipeline.getOptions().as(FlinkPipelineOptions.class), fresh, resumption);
    GraphEdit edits =
        graph -> {
          outboxes.applyTo(graph);
          requireNonNull(reconciling).applyTo(graph);
          JobHooks.applyTo(graph, pipeline.getOptions());
          requireNonNull(resumer).fitTo(graph);
        };
    FlinkJob started;
    try {
      started = requireNonNull(flink).submit(pipeline, launch, edits);
    } catch (StateGuard.Refusal e) {
      throw new JobException(e.getMessage() + requireNonNull(resumer).wayOut(), e);
    }
    job = started;
    if (isCluster(pipeline.getOptions())) {
      System.err.println("Flink job " + started.id() + ", at " + started.dashboard());
    }
    return started;
  }

  @Override
  public PipelineResult.State await(PipelineResult started) throws IOException {
    PipelineResult.State state = started.waitUntilFinish();
    if (state == PipelineResult.State.CANCELLED) {
      throw new RunException("the job was cancelled", requireNonNull(job).failure());
    }
    if (state == PipelineResult.State.DONE) {
      requireNonNull(resumer).ended();
    }
    return state;
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(resumer);
    if (flink != null) {
      flink.removeScratch();
    }
  }

  @Override
  public Optional<String> interrupt() {
    FlinkJob running = requireNonNull(job);
    running.refreshMetrics();
    if (outlivesClient) {
      return Optional.of(
          "The job goes on running on the cluster. To stop it with a savepoint: flink stop -p FOLDER "
              + running.id());
    }
    try {
      running.cancel();
      return requireNonNull(flink)
          .retainedCheckpoint(running)
          .map(requireNonNull(resumer)::howToGoOn);
    } catch (IOException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  /** Lets embedded Flink keep checkpoints in {@code store}. A cluster has a plugin for that. */
  private static void reach(S3Store store, TunedFlink flink) {
    if (flink.target().isEmbedded()
        && Stream.of(flink.durableFolder(), flink.savepoint())
            .anyMatch(place -> place != null && place.startsWith(StoragePath.S3))) {
      ObjectFileSystem.install(store, flink.configuration());
    }
  }

  /** One jar uploads in a quarter of the time that the class path takes. */
  private static Path jobJar() {
    Path code =
        FileUtils.toFile(FlinkSupport.class.getProtectionDomain().getCodeSource().getLocation())
            .toPath();
    Path jar = code.resolveSibling(JOB_JAR);
    if (!Files.isRegularFile(jar)) {
      throw new JobException(
          "a cluster needs the job jar, but "
              + jar
              + " is missing; run mvn -q -DskipTests package");
    }
    return jar;
  }
}
