package dev.mullion.benchmarks.payments;

import dev.mullion.benchmarks.file.DuckDb;
import dev.mullion.benchmarks.file.FileContender;
import dev.mullion.benchmarks.file.FileEngine;
import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.MeasuredProcess;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Measures a whole process on embedded Flink that answers {@link Query#FIXED} from a topic, as a
 * stream with watermarks and checkpoints, and stops at the topic's end.
 */
public record TopicContender(String name, PaymentTopic input, boolean isMullion)
    implements Contender {
  private static final String JOB =
      """
      sources:
        payments:
          kafka: {brokers: "%s", topic: %s, start: earliest, until: end}
          time: ts
          lag: 5s
          %s
      steps:
        result: {from: payments, %s}
      sinks:
        - {from: result, file: out/result.csv}
      """;

  @Override
  public Object question() {
    return Query.FIXED;
  }

  @Override
  public Measurement measure(Trial run) throws Exception {
    String brokers = input.prepare(run);
    Files.writeString(addressFile(run), brokers);
    Files.createDirectories(FileEngine.output(run));
    try (MeasuredProcess child =
        isMullion ? startMullion(brokers, run) : run.fork(PaymentsContender.HEAP)) {
      double seconds = child.awaitSuccess();
      return FileContender.measurement(
          Payments.rows(run.settings()),
          seconds,
          child,
          DuckDb.digest(FileEngine.output(run), isMullion, Query.FIXED.columns));
    }
  }

  private MeasuredProcess startMullion(String brokers, Trial run) throws IOException {
    Files.writeString(run.scratch().resolve("payment.avsc"), PaymentTopic.AVRO_SCHEMA);
    String format = input == PaymentTopic.AVRO ? "format: avro\n    schema: payment.avsc" : "";
    Path job =
        Files.writeString(
            run.scratch().resolve("job.yaml"),
            JOB.formatted(brokers, input.topic(), format, Query.FIXED.step));
    return run.mullion(
        PaymentsContender.HEAP,
        List.of(
            "run",
            job.toString(),
            "--runner=FlinkRunner",
            "--parallelism=" + Trial.PARALLELISM,
            "--checkpointingInterval=" + Backend.CHECKPOINT_MILLIS,
            "--stateBackendStoragePath=" + Backend.checkpointFolder(run)));
  }

  @Override
  public void runHere(Trial run) throws Exception {
    FlinkSqlOnPayments.runOnTopic(Files.readString(addressFile(run)), input.topic(), run);
  }

  private static Path addressFile(Trial run) {
    return run.scratch().resolve("brokers.txt");
  }
}
