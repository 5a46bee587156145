package dev.mullion.aggregate;

import dev.mullion.row.KeyFields;
import dev.mullion.transforms.accumulator.AggregateState;
import dev.mullion.transforms.accumulator.StateGroup;

/** The partial result of all the aggregates of one {@link Compute}. */
public final class Accumulator extends StateGroup {
  long keyKinds = KeyFields.NO_KINDS;

  /** The oldest {@link Generation} among its events, if that is older than the one that runs. */
  int oldest = Integer.MAX_VALUE;

  Accumulator(AggregateState[] states) {
    super(states);
  }

  @Override
  public void merge(AggregateState other) {
    keyKinds = KeyFields.mergeKinds(keyKinds, ((Accumulator) other).keyKinds);
    oldest = Math.min(oldest, ((Accumulator) other).oldest);
    super.merge(other);
  }
}
