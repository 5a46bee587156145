package dev.mullion.benchmarks.payments;

import dev.mullion.benchmarks.harness.MeasuredProcess;
import dev.mullion.benchmarks.harness.Trial;
import java.io.IOException;

/** Something that answers a {@link Query} into CSV files, in a process of its own. */
public interface PaymentsEngine {
  /** Starts the process. By default it is a JVM that calls {@link #runHere}. */
  default MeasuredProcess start(Payments input, Query query, String heap, Trial run)
      throws IOException {
    return run.fork(heap);
  }

  void runHere(Payments input, Query query, Trial run) throws Exception;

  default boolean writesHeader() {
    return false;
  }
}
