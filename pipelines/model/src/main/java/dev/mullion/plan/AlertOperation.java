package dev.mullion.plan;

import dev.mullion.expr.Expression;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * {@code alert}: passes on the row at which a condition has held for long enough, and the row at
 * which it stops.
 *
 * @param resolveAfter the silence that also ends an alert, if any does
 */
public record AlertOperation(Expression when, Duration hold, @Nullable Duration resolveAfter)
    implements StepOperation.Stateful {
  public static final String STATUS = "alert";
  public static final String SINCE = "since";

  @Override
  public StateFingerprint fingerprint(Step step) {
    return StateFingerprint.of(
        "alert",
        StateFingerprint.of("when", when)
            .withIf(!hold.isZero(), "for", hold)
            .with("resolve_after", resolveAfter));
  }

  @Override
  public Coverage coverage(Step step, long from, Coverage carried) {
    long silence = resolveAfter == null ? 0 : resolveAfter.toMillis();
    return Coverage.partialBefore(from + hold.toMillis() + silence).alongside(carried);
  }
}
