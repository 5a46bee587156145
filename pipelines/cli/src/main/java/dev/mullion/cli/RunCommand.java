package dev.mullion.cli;

import dev.mullion.job.JobException;
import dev.mullion.jobfile.JobReader;
import dev.mullion.report.Report;
import dev.mullion.run.BeamOptions;
import dev.mullion.run.JobRun;
import dev.mullion.run.RunObserver;
import dev.mullion.run.SummaryFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

/** {@code mullion run}. */
@Command(
    name = "run",
    description = "Runs a job. Results go to its sinks; progress and the summary go to stderr.",
    footer = {
      "%nAny other --name=value is an option for Beam, such as:",
      "  --runner=FlinkRunner      Runs on embedded Flink, which suits live jobs.",
      "  --parallelism=N           How many workers Flink uses.",
      "  --flinkMaster=HOST:PORT   Runs on a Flink cluster.",
      "  --stateBackendStoragePath=FOLDER",
      "                            Keeps a live job's checkpoints, and resumes from the newest.",
      "  --savepointPath=PATH      Resumes from this savepoint or checkpoint instead.",
      "  --fresh                   Starts anew, though the folder holds a checkpoint.",
      "%nExamples:",
      "  mullion run conf/jobs/demo.yaml",
      "  mullion run job.yaml --set input=orders.csv --report report.html",
      "  mullion run job.yaml --runner=FlinkRunner --parallelism=4"
    })
final class RunCommand implements Callable<Integer> {
  @Mixin private JobArguments job = new JobArguments();

  @Option(
      names = "--summary",
      paramLabel = "FILE.json",
      description = "Also writes the summary's counts to this file.")
  private @Nullable Path summary;

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description =
          "Also writes a page with charts of the results, and keeps it up to date during the run.")
  private @Nullable Path report;

  @Option(
      names = "--metrics",
      paramLabel = "[HOST:]PORT",
      description =
          "Serves the run's counters, watermark lag and state size for Prometheus, on 127.0.0.1"
              + " unless a host is given.")
  private @Nullable String metrics;

  @Unmatched private List<String> forBeam = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    if (metrics != null && forBeam.stream().anyMatch("--attachedMode=false"::equalsIgnoreCase)) {
      throw new JobException(
          "--metrics is served by this command, which --attachedMode=false ends at once; stay"
              + " attached, or give the cluster a metric reporter, which has the same series");
    }
    // Beam takes about as long to learn its options as the job takes to plan.
    CompletableFuture<BeamOptions> beam =
        CompletableFuture.supplyAsync(
            () -> BeamOptions.parse(forBeam), task -> new Thread(task).start());
    JobReader reader = JobReader.of(job.load());
    List<RunObserver> observers = new ArrayList<>();
    if (summary != null) {
      observers.add(new SummaryFile(summary));
    }
    if (report != null) {
      observers.add(new Report(report, reader.plan()));
    }
    try (MetricsServer server =
        metrics == null ? null : new MetricsServer(metrics, reader.plan(), beam.join())) {
      if (server != null) {
        observers.add(server);
      }
      new JobRun(reader, beam.join(), observers).run();
    }
    return ExitCode.OK;
  }
}
