package dev.mullion.benchmarks;

import dev.mullion.benchmarks.harness.Goal;
import dev.mullion.benchmarks.harness.Workload;
import dev.mullion.benchmarks.live.LatencyContender;
import dev.mullion.benchmarks.live.SoakContender;
import dev.mullion.benchmarks.live.WindowDelayContender;
import java.util.List;

/** The workloads that need a Kafka broker. */
final class LiveWorkloads {
  /** At 10,000 events a second, the JIT and the collector take about this long to settle. */
  private static final int WARM_SECONDS = 60;

  private static final int NEW_SECONDS = 10;

  private LiveWorkloads() {}

  static List<Workload> all() {
    return List.of(
        answers("latency", WARM_SECONDS, 1.5),
        answers("latency-new", NEW_SECONDS, 3),
        windows("window-delay", WARM_SECONDS, 1.5),
        windows("window-delay-new", NEW_SECONDS, 3),
        new Workload(
            "soak",
            "heap and state of a live job over 15 minutes of keys that keep changing",
            "times as large",
            List.of(new SoakContender("mullion")),
            // A leak at a steady rate comes to 5/3.
            List.of(Goal.atMost(1.15, "mullion", null))));
  }

  private static Workload answers(String name, int warmUp, double bound) {
    return new Workload(
        name,
        "a running total with emit: immediate, from Kafka to Kafka, after %d s".formatted(warmUp),
        "ms at p99",
        List.of(
            new LatencyContender("mullion", true, warmUp),
            new LatencyContender("datastream", false, warmUp)),
        List.of(Goal.atMost(bound, "mullion", "datastream")));
  }

  private static Workload windows(String name, int warmUp, double bound) {
    return new Workload(
        name,
        "from the event that closes a window to its row in Kafka, after %d s".formatted(warmUp),
        "ms at the median",
        List.of(
            new WindowDelayContender("mullion", true, warmUp),
            new WindowDelayContender("datastream", false, warmUp)),
        List.of(Goal.atMost(bound, "mullion", "datastream")));
  }
}
