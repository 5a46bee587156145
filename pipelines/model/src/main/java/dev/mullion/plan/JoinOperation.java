package dev.mullion.plan;

import dev.mullion.job.Span;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * {@code join}: pairs each row with the rows of {@code with} that share its key, and whose time is
 * from {@code lower} to {@code upper} after its own.
 *
 * @param lower null for an as-of join that looks back any distance
 */
public record JoinOperation(
    String with, StepKey otherKey, @Nullable Duration lower, Duration upper, JoinType type)
    implements StepOperation.Stateful {

  /** The values of {@code type}. */
  public enum JoinType {
    /** Every pair. */
    INNER,
    /** Every pair, and each row that is in none. */
    LEFT,
    /** Each row once, with the last that it could pair with. */
    ASOF
  }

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
            .with("between", lower == null ? null : List.of(Span.format(lower), Span.format(upper)))
            .withIf(type != JoinType.INNER, "type", type.name().toLowerCase(Locale.ROOT));
    return StateFingerprint.of("join", join).joining(otherKey);
  }

  @Override
  public Coverage coverage(Step step, long from, Coverage carried) {
    long wholeFrom = lower == null ? Coverage.NEVER : from + Math.max(0, -lower.toMillis());
    return Coverage.partialBefore(wholeFrom).alongside(carried);
  }
}
