package dev.mullion.benchmarks.payments;

import dev.mullion.benchmarks.harness.MeasuredProcess;
import dev.mullion.benchmarks.harness.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code bin/mullion run}, with no option but the input's path. */
public final class MullionOnPayments implements PaymentsEngine {
  private static final String JOB =
      """
      sources:
        payments: {file: "${input}", time: ts}
      steps:
        result: {from: payments, %s}
      sinks:
        - {from: result, file: out/result.csv}
      """;

  @Override
  public MeasuredProcess start(Payments input, Query query, String heap, Trial run)
      throws IOException {
    Path job = Files.writeString(run.scratch().resolve("job.yaml"), JOB.formatted(query.step));
    return run.mullion(
        heap, List.of("run", job.toString(), "--set", "input=" + input.glob(run.settings())));
  }

  @Override
  public void runHere(Payments input, Query query, Trial run) {
    throw new UnsupportedOperationException("bin/mullion starts its own JVM");
  }

  @Override
  public boolean writesHeader() {
    return true;
  }
}
