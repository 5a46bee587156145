package dev.mullion.benchmarks;

import dev.mullion.benchmarks.harness.Goal;
import dev.mullion.benchmarks.harness.Workload;
import dev.mullion.benchmarks.live.LatencyContender;
import dev.mullion.benchmarks.live.SoakContender;
import java.util.List;

/** The workloads that need a Kafka broker. */
final class LiveWorkloads {
  private LiveWorkloads() {}

  static List<Workload> all() {
    return List.of(
        new Workload(
            "latency",
            "a running total with emit: immediate, from Kafka to Kafka at 10,000 events a second",
            "ms at p99",
            List.of(
                new LatencyContender("mullion", true), new LatencyContender("datastream", false)),
            List.of(Goal.atMost(3, "mullion", "datastream"))),
        new Workload(
            "soak",
            "heap and state of a live job over 15 minutes of keys that keep changing",
            "times as large",
            List.of(new SoakContender("mullion")),
            // A leak at a steady rate comes to 5/3.
            List.of(Goal.atMost(1.15, "mullion", null))));
  }
}
