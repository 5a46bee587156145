package dev.mullion.benchmarks;

import static dev.mullion.benchmarks.kafkaio.KafkaIoContender.Grouper.BEAM;
import static dev.mullion.benchmarks.kafkaio.KafkaIoContender.Grouper.MULLION;
import static dev.mullion.benchmarks.kafkaio.KafkaIoContender.Grouper.MULLION_WITH_METRICS;

import dev.mullion.benchmarks.harness.Goal;
import dev.mullion.benchmarks.harness.Workload;
import dev.mullion.benchmarks.kafkaio.KafkaIoContender;
import java.util.List;

/** The workloads that read a topic with Beam's KafkaIO, and aggregate it by field names. */
final class KafkaIoWorkloads {
  private KafkaIoWorkloads() {}

  static List<Workload> all() {
    return List.of(
        duel("kafkaio-fixed", "fixed 1m", 1, 2),
        duel("kafkaio-sliding", "sliding 1h every 1m", 60, 20));
  }

  private static Workload duel(String name, String windows, int minutes, double timesFaster) {
    return new Workload(
        name,
        "from KafkaIO by field names, " + windows + ", 1,000 keys",
        "events/s",
        List.of(
            new KafkaIoContender("mullion", MULLION, minutes),
            new KafkaIoContender("beam", BEAM, minutes),
            new KafkaIoContender("mullion-metrics", MULLION_WITH_METRICS, minutes)),
        List.of(
            Goal.atLeast(timesFaster, "mullion", "beam"),
            Goal.reference("mullion-metrics", "mullion")));
  }
}
