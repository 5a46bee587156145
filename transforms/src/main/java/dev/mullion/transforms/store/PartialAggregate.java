package dev.mullion.transforms.store;

import org.apache.beam.sdk.annotations.Internal;

/** The aggregate of some events. */
@Internal
public final class PartialAggregate<A> {
  long count;
  long mark = Aggregator.NO_MARK;
  A accumulator;

  PartialAggregate(A accumulator) {
    this.accumulator = accumulator;
  }

  /** How many events it covers, which is how emptiness is known whatever the accumulator. */
  public long count() {
    return count;
  }

  /** The highest of the marks given with its events: one number for the caller's own use. */
  public long mark() {
    return mark;
  }
}
