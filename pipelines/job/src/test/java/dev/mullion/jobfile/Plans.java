package dev.mullion.jobfile;

import dev.mullion.job.Parameters;
import dev.mullion.plan.JobPlan;
import java.nio.file.Path;

/** Plans jobs that are given as text. */
final class Plans {
  /** Four lines that declare a batch, a replay and a live source. */
  static final String SOURCES =
      """
      sources:
        batch: {file: a.csv, time: ts}
        replay: {file: b.csv, time: ts, replay: true, lag: 5s}
        live: {generate: {}, lag: 1s}
      """;

  private Plans() {}

  static JobPlan of(String yaml) {
    return JobReader.of(JobFile.parse(yaml, Path.of("job.yaml"), Parameters.none())).plan();
  }

  /** A job with {@link #SOURCES} and these steps, one to a line from line 6. */
  static JobPlan withSteps(String... steps) {
    return of(SOURCES + "steps:\n  " + String.join("\n  ", steps) + "\n");
  }
}
