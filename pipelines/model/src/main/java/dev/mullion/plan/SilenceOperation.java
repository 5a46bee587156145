package dev.mullion.plan;

import java.time.Duration;
import java.util.List;

/** {@code timeout} without {@code start} and {@code end}: reports each key that falls silent. */
public record SilenceOperation(Duration after) implements StepOperation.Stateful {
  /** The fields that follow the key. */
  public static final List<String> TIMES =
      List.of("first_seen", "last_seen", UnansweredOperation.TIMED_OUT_AT);

  @Override
  public StateFingerprint fingerprint(Step step) {
    return StateFingerprint.of("timeout", StateFingerprint.of("after", after));
  }

  @Override
  public Coverage coverage(Step step, long from, Coverage carried) {
    return Coverage.partialBefore(from + after.toMillis());
  }
}
