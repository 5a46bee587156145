package dev.mullion.plan;

import dev.mullion.expr.Expression;
import java.time.Duration;

/** {@code timeout} with {@code start} and {@code end}: reports each start that no end follows. */
public record UnansweredOperation(Duration after, Expression start, Expression end)
    implements StepOperation.Stateful {
  /** The field that it adds to the start's row. */
  public static final String TIMED_OUT_AT = "timed_out_at";

  @Override
  public StateFingerprint fingerprint(Step step) {
    return StateFingerprint.of(
        "timeout", StateFingerprint.of("after", after).with("start", start).with("end", end));
  }

  @Override
  public Coverage coverage(Step step, long from, Coverage carried) {
    return Coverage.partialBefore(from + after.toMillis());
  }
}
