package dev.mullion.cli;

import dev.mullion.advise.Advisor;
import dev.mullion.job.JobException;
import dev.mullion.jobfile.JobReader;
import dev.mullion.plan.JobPlan;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code mullion advise}. */
@Command(
    name = "advise",
    description =
        "Measures how far out of order a job's events are, and recommends a lag. Writes to no sink.",
    footer = {
      "%nExamples:",
      "  mullion advise conf/jobs/demo.yaml",
      "  mullion advise job.yaml --set input=orders.csv --events 100000"
    })
final class AdviseCommand implements Runnable {
  @Mixin private JobArguments job = new JobArguments();

  @Option(
      names = "--events",
      paramLabel = "N",
      description =
          "Reads only the first N events of each source. By default: all of one that ends, and at most a million of a live one.")
  private @Nullable Long events;

  @Override
  public void run() {
    if (events != null && events < 1) {
      throw new JobException("--events must be at least 1, not " + events);
    }
    JobPlan plan = JobReader.of(job.load()).checkedPlan(List.of());
    OptionalLong limit = events == null ? OptionalLong.empty() : OptionalLong.of(events);
    System.out.print(job.redact(new Advisor(plan, limit, Instant.now()).advice()));
  }
}
