package dev.mullion.benchmarks.file;

import dev.mullion.benchmarks.harness.MeasuredProcess;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.Summation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code bin/mullion run}, told only the runner and its parallelism. */
public record MullionOnFiles(List<String> runnerOptions) implements FileEngine {
  public static final MullionOnFiles FLINK =
      new MullionOnFiles(List.of("--runner=FlinkRunner", "--parallelism=" + Trial.PARALLELISM));

  public static final MullionOnFiles DIRECT =
      new MullionOnFiles(
          List.of("--runner=DirectRunner", "--targetParallelism=" + Trial.PARALLELISM));

  private static final String JOB =
      """
      params: {input: orders.csv}
      sources:
        orders: {file: "${input}", time: ts}
      steps:
        totals:
          from: orders
          key: user
          window: %s
          compute:
            orders: count(*)
            total: sum(amount)
      sinks:
        - {from: totals, file: out/totals.csv}
      """;

  @Override
  public MeasuredProcess start(FileJob job, String heap, Trial run) throws IOException {
    Path file =
        Files.writeString(run.scratch().resolve("job.yaml"), JOB.formatted(window(job.windows())));
    List<String> arguments =
        new ArrayList<>(
            List.of("run", file.toString(), "--set", "input=" + job.input(run.settings())));
    arguments.addAll(runnerOptions);
    return run.mullion(heap, arguments);
  }

  @Override
  public void runHere(FileJob job, Trial run) {
    throw new UnsupportedOperationException("bin/mullion starts its own JVM");
  }

  @Override
  public boolean writesHeader() {
    return true;
  }

  private static String window(Summation.Sliding windows) {
    long size = windows.size().toMinutes();
    return windows.overlap() == 1
        ? "{type: fixed, size: %dm}".formatted(size)
        : "{type: sliding, size: %dm, every: %dm}".formatted(size, windows.every().toMinutes());
  }
}
