package dev.mullion.benchmarks.payments;

import dev.mullion.benchmarks.file.FileContender;
import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Checksums;
import dev.mullion.benchmarks.harness.Checksums.Digest;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.Goal;
import dev.mullion.benchmarks.harness.MeasuredProcess;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.harness.Workload;
import dev.mullion.benchmarks.live.TrialTopics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Measures a whole process that writes a row to a topic for each payment in another. It does
 * nothing else, so that no other work hides what the delivery costs.
 *
 * @param name the value of {@code delivery}
 */
public record DeliveryContender(String name) implements Contender {
  private static final String JOB =
      """
      sources:
        payments:
          kafka: {brokers: "%1$s", topic: %2$s, start: earliest, until: end}
          time: ts
          lag: 5s
      sinks:
        - {from: payments, kafka: {brokers: "%1$s", topic: %3$s}, delivery: %4$s}
      """;

  public static Workload workload() {
    return new Workload(
        "exactly-once",
        "Kafka to Kafka on embedded Flink, a row for each of 5M payments, whole process",
        "rows/s",
        List.of(new DeliveryContender("exactly_once"), new DeliveryContender("at_least_once")),
        List.of(Goal.atLeast(0.8, "exactly_once", "at_least_once")));
  }

  @Override
  public Object question() {
    return JOB;
  }

  @Override
  public Measurement measure(Trial run) throws Exception {
    String brokers = PaymentTopic.JSON.prepare(run);
    String output = "out-" + UUID.randomUUID();
    TrialTopics.broker(run).create(output, Trial.PARALLELISM);
    Path job =
        Files.writeString(
            run.scratch().resolve("job.yaml"),
            JOB.formatted(brokers, PaymentTopic.JSON.topic(), output, name));
    List<String> arguments =
        List.of(
            "run",
            job.toString(),
            "--runner=FlinkRunner",
            "--parallelism=" + Trial.PARALLELISM,
            "--checkpointingInterval=" + Backend.CHECKPOINT_MILLIS,
            "--stateBackendStoragePath=" + Backend.checkpointFolder(run));
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", brokers));
        MeasuredProcess child = run.mullion(PaymentsContender.HEAP, arguments)) {
      double seconds = child.awaitSuccess();
      Digest rows = committedRows(brokers, endsOf(output, admin));
      admin.deleteTopics(List.of(output)).all().get();
      return FileContender.measurement(Payments.rows(run.settings()), seconds, child, rows);
    }
  }

  @Override
  public void runHere(Trial run) {
    throw new UnsupportedOperationException("bin/mullion starts its own JVM");
  }

  /** Unlike a {@code read_committed} consumer's, these are past a commit that is on its way. */
  private static Map<TopicPartition, Long> endsOf(String topic, Admin admin) throws Exception {
    Map<TopicPartition, Long> ends = new HashMap<>();
    for (int number = 0; number < Trial.PARALLELISM; number++) {
      var partition = new TopicPartition(topic, number);
      var answer = admin.listOffsets(Map.of(partition, OffsetSpec.latest()));
      ends.put(partition, answer.partitionResult(partition).get().offset());
    }
    return ends;
  }

  private static Digest committedRows(String brokers, Map<TopicPartition, Long> ends) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers", brokers,
            "auto.offset.reset", "earliest",
            "isolation.level", "read_committed");
    Digest digest = Digest.EMPTY;
    try (var consumer =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(ends.keySet());
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        for (ConsumerRecord<byte[], byte[]> row : consumer.poll(Duration.ofMillis(200))) {
          digest = digest.plus(new Digest(1, Checksums.mix(Arrays.hashCode(row.value()))));
        }
      }
    }
    return digest;
  }
}
