package dev.mullion.cli;

import dev.mullion.jobfile.JobFile;
import dev.mullion.jobfile.JobReader;
import dev.mullion.run.BeamOptions;
import dev.mullion.run.JobRun;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Unmatched;

/** {@code mullion check}. */
@Command(
    name = "check",
    description = "Finds the mistakes in a job and its files' headers, without running it.",
    footer = {
      "%nWith Beam's options, it also checks the job against them. With --savepointPath, it"
          + " says what resuming from there would keep, start empty or refuse.",
      "%nExamples:",
      "  mullion check job.yaml",
      "  mullion check job.yaml --set input=orders.csv --runner=FlinkRunner",
      "  mullion check job.yaml --savepointPath=/var/lib/orders/savepoint-6f1c0e"
    })
final class CheckCommand implements Runnable {
  @Mixin private JobArguments job = new JobArguments();

  @Unmatched private List<String> forBeam = new ArrayList<>();

  @Override
  public void run() {
    JobFile file = job.load();
    JobReader reader = JobReader.of(file);
    if (forBeam.isEmpty()) {
      reader.checkedPlan(List.of());
    } else {
      new JobRun(reader, BeamOptions.parse(withRunner()), List.of()).check();
    }
    System.out.println(file.file() + ": no mistakes found");
  }

  /** Only Flink has savepoints, so naming one is enough to choose it. */
  private List<String> withRunner() {
    List<String> options = new ArrayList<>(forBeam);
    if (isGiven("--savepointPath=") && !isGiven("--runner=")) {
      options.add("--runner=FlinkRunner");
    }
    return options;
  }

  private boolean isGiven(String option) {
    return forBeam.stream().anyMatch(argument -> argument.startsWith(option));
  }
}
