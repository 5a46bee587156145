package dev.mullion.benchmarks;

import dev.mullion.benchmarks.harness.Workload;
import java.util.ArrayList;
import java.util.List;

/** Every workload, in the order of the report. */
public final class Workloads {
  private static final List<Workload> THROUGHPUT = new ArrayList<>();
  private static final List<Workload> ALL = new ArrayList<>();

  static {
    THROUGHPUT.addAll(PaymentWorkloads.all());
    THROUGHPUT.addAll(StreamWorkloads.all());
    THROUGHPUT.addAll(KafkaIoWorkloads.all());
    THROUGHPUT.addAll(FileWorkloads.throughput());
    ALL.addAll(THROUGHPUT);
    ALL.addAll(NexmarkWorkloads.all());
    ALL.add(GrowthWorkload.create());
    ALL.add(FileWorkloads.spill());
    ALL.addAll(LiveWorkloads.all());
  }

  private Workloads() {}

  static List<Workload> throughput() {
    return List.copyOf(THROUGHPUT);
  }

  static List<Workload> all() {
    return List.copyOf(ALL);
  }

  public static Workload named(String name) {
    return ALL.stream()
        .filter(workload -> workload.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no workload \"%s\"; --list shows them".formatted(name)));
  }
}
