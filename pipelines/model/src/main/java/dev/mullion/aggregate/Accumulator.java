package dev.mullion.aggregate;

import dev.mullion.row.KeyFields;
import dev.mullion.transforms.accumulator.AggregateState;
import dev.mullion.transforms.accumulator.StateGroup;

/** The partial result of all the aggregates of one {@link Compute}. */
public final class Accumulator extends StateGroup {
  long keyKinds = KeyFields.NO_KINDS;

  Accumulator(AggregateState[] states) {
    super(states);
  }

  @Override
  public void merge(AggregateState other) {
    keyKinds = KeyFields.mergeKinds(keyKinds, ((Accumulator) other).keyKinds);
    super.merge(other);
  }
}
