package dev.mullion.benchmarks.harness;

import java.nio.file.Path;
import java.util.List;

/**
 * What all runs of one command share.
 *
 * @param seconds how long a stream's throughput is measured
 * @param scale multiplies the size of every input that has one
 * @param home the root of the checkout
 * @param jvmOptions added to every measured JVM's own
 */
public record BenchmarkSettings(double seconds, double scale, Path home, List<String> jvmOptions) {
  public long scaled(long size) {
    return Math.max(1, Math.round(size * scale));
  }

  /** Holds generated inputs, which later commands reuse, and each run's scratch folder. */
  public Path workFolder() {
    return home.resolve("benchmarks/target/work");
  }
}
