package dev.mullion.plan;

import dev.mullion.expr.Expression;

/**
 * {@code top}: keeps the leading rows of each window of the step before. Null ranks last.
 *
 * @param rankedWithin the step's key and, if the rows have it, their window's start. The library
 *     ranks the rows of one instant, and a row's time is its window's end
 */
public record TopOperation(int n, Expression by, StepKey rankedWithin)
    implements StepOperation.Stateful {
  /** The field that it adds. */
  public static final String RANK = "rank";

  @Override
  public StateFingerprint fingerprint(Step step) {
    return StateFingerprint.of("top", StateFingerprint.of("n", n).with("by", by));
  }

  @Override
  public Coverage coverage(Step step, long from, Coverage carried) {
    return Coverage.partialBefore(from).alongside(carried);
  }
}
