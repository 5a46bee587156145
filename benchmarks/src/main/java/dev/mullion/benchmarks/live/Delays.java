package dev.mullion.benchmarks.live;

import java.util.List;

/** Delays in milliseconds, from the shortest. */
record Delays(List<Long> sorted) {
  static Delays of(List<Long> delays) {
    return new Delays(delays.stream().sorted().toList());
  }

  long percentile(double share) {
    return sorted.get((int) Math.ceil(share * sorted.size()) - 1);
  }

  String summary() {
    return "median %d ms, p99 %d ms, highest %d ms"
        .formatted(percentile(0.5), percentile(0.99), percentile(1));
  }
}
