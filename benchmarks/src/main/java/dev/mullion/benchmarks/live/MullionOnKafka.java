package dev.mullion.benchmarks.live;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.MeasuredProcess;
import dev.mullion.benchmarks.harness.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Starts a live job file on embedded Flink, with the defaults, which include RocksDB. */
final class MullionOnKafka {
  static final Duration LAG = Duration.ofSeconds(1);

  private static final String JOB =
      """
      sources:
        payments:
          kafka: {brokers: "%1$s", topic: %2$s}
          time: ts
          lag: %4$ds
      steps:
      %3$s
      sinks:
      """;

  private static final String SINK = "  - {from: %s, kafka: {brokers: \"%s\", topic: %s}}\n";

  private MullionOnKafka() {}

  /** The {@code steps} read {@code payments}, and those in {@code written} go to the output. */
  static MeasuredProcess start(Trial run, TrialTopics topics, String steps, List<String> written)
      throws IOException {
    var yaml =
        new StringBuilder(
            JOB.formatted(topics.brokers(), topics.input(), steps.indent(2), LAG.toSeconds()));
    written.forEach(step -> yaml.append(SINK.formatted(step, topics.brokers(), topics.output())));
    Path job = Files.writeString(run.scratch().resolve("job.yaml"), yaml);
    return run.mullion(
        Trial.DEFAULT_HEAP,
        List.of(
            "run",
            job.toString(),
            "--runner=FlinkRunner",
            "--parallelism=" + Trial.PARALLELISM,
            "--stateBackendStoragePath=" + Backend.checkpointFolder(run)));
  }
}
