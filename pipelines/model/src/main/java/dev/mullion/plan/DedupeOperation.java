package dev.mullion.plan;

import java.time.Duration;

/** {@code dedupe}: drops a key's events that come soon after the last one kept. */
public record DedupeOperation(Duration within) implements StepOperation.Stateful {
  @Override
  public StateFingerprint fingerprint(Step step) {
    return StateFingerprint.of("dedupe", StateFingerprint.of("within", within));
  }

  @Override
  public Coverage coverage(Step step, long from, Coverage carried) {
    return Coverage.partialBefore(from + within.toMillis()).alongside(carried);
  }
}
