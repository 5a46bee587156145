package dev.mullion.plan;

import dev.mullion.job.Span;
import java.time.Duration;
import java.util.List;

/**
 * {@code join}: pairs each row with the rows of {@code with} that share its key, and whose time is
 * from {@code lower} to {@code upper} after its own.
 */
public record JoinOperation(
    String with, StepKey otherKey, Duration lower, Duration upper, boolean keepsUnmatched)
    implements StepOperation.Stateful {

  /** What comes before the name of each of the other side's fields. */
  public String prefix() {
    return with + "_";
  }

  @Override
  public List<String> otherInputs() {
    return List.of(with);
  }

  @Override
  public StateFingerprint fingerprint(Step step) {
    StateFingerprint join =
        StateFingerprint.of("with", with)
            .withIf(!otherKey.names().equals(step.key().names()), "key", otherKey.names())
            .with("between", List.of(Span.format(lower), Span.format(upper)))
            .withIf(keepsUnmatched, "type", "left");
    return StateFingerprint.of("join", join).joining(otherKey);
  }

  @Override
  public Coverage coverage(Step step, long from, Coverage carried) {
    return Coverage.partialBefore(from + Math.max(0, -lower.toMillis())).alongside(carried);
  }
}
