package dev.mullion.cli;

import dev.mullion.plan.Plan;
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
      "%nWith Beam's options, it also checks the job against them.",
      "%nExamples:",
      "  mullion check job.yaml",
      "  mullion check job.yaml --set input=orders.csv --runner=FlinkRunner"
    })
final class CheckCommand implements Runnable {
  @Mixin private JobArguments job = new JobArguments();

  @Unmatched private List<String> forBeam = new ArrayList<>();

  @Override
  public void run() {
    Plan plan = Plan.of(job.load());
    if (forBeam.isEmpty()) {
      plan.check(List.of());
    } else {
      new JobRun(plan, BeamOptions.parse(forBeam), List.of()).check();
    }
    System.out.println(plan.job().file() + ": no mistakes found");
  }
}
