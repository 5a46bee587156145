package dev.mullion.jobfile;

import dev.mullion.plan.DedupeOperation;
import dev.mullion.plan.StepKey;
import java.time.Duration;

/** Reads {@code dedupe}. */
final class DedupeReader {
  private DedupeReader() {}

  static OperationDraft read(StepSettings step) {
    StepKey key = step.key();
    Duration within = step.own().only("within").require("within", "10m").positiveDuration();
    return new OperationDraft(
        new DedupeOperation(within), step.input().finalRowsBy(key.names()), step.fields());
  }
}
