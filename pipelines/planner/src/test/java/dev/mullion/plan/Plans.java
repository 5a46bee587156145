package dev.mullion.plan;

import dev.mullion.job.Parameters;
import java.nio.file.Path;

/** Plans jobs that are given as text. */
public final class Plans {
  /** Four lines that declare a batch, a replay and a live source. */
  public static final String SOURCES =
      """
      sources:
        batch: {file: a.csv, time: ts}
        replay: {file: b.csv, time: ts, replay: true, lag: 5s}
        live: {generate: {}, lag: 1s}
      """;

  private Plans() {}

  public static Plan of(String yaml) {
    return Plan.of(Job.parse(yaml, Path.of("job.yaml"), Parameters.none()));
  }

  /** A job with {@link #SOURCES} and these steps, one to a line from line 6. */
  public static Plan withSteps(String... steps) {
    return of(SOURCES + "steps:\n  " + String.join("\n  ", steps) + "\n");
  }
}
