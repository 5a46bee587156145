package dev.mullion.cli;

import dev.mullion.explain.Explainer;
import dev.mullion.jobfile.JobReader;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code mullion explain}. */
@Command(
    name = "explain",
    description =
        "Says in plain words what each step does, when, and what it keeps. Reads no data.",
    footer = {
      "%nExamples:",
      "  mullion explain conf/jobs/demo.yaml",
      "  mullion explain job.yaml --set size=5m"
    })
final class ExplainCommand implements Runnable {
  @Mixin private JobArguments job = new JobArguments();

  @Override
  public void run() {
    System.out.print(job.redact(Explainer.explain(JobReader.of(job.load()).plan())));
  }
}
