package dev.mullion.aggregate;

import dev.mullion.row.KeyFields;
import dev.mullion.transforms.Carry;

/**
 * A result of no events cannot say whether its key was a number or text, so it takes that from the
 * key's result before it.
 */
public final class KindsCarry implements Carry<Aggregated> {
  private static final long serialVersionUID = 1;

  @Override
  public Aggregated apply(Aggregated value, Aggregated kept) {
    return value.keyKinds == KeyFields.NO_KINDS ? value.withKeyKinds(kept.keyKinds) : value;
  }

  @Override
  public Aggregated keep(Aggregated emitted) {
    return new Aggregated(emitted.keyKinds, new Object[0]);
  }
}
