package dev.mullion.aggregate;

import dev.mullion.row.KeyFields;

/** The partial result of all the aggregates of one {@link Compute}. */
public final class Accumulator {
  final State[] states;
  long keyKinds;

  Accumulator(State[] states, long keyKinds) {
    this.states = states;
    this.keyKinds = keyKinds;
  }

  static Accumulator empty(AggregateFunction[] functions) {
    State[] states = new State[functions.length];
    for (int i = 0; i < states.length; i++) {
      states[i] = functions[i].newState();
    }
    return new Accumulator(states, KeyFields.NO_KINDS);
  }

  void merge(Accumulator other) {
    keyKinds = KeyFields.mergeKinds(keyKinds, other.keyKinds);
    for (int i = 0; i < states.length; i++) {
      states[i].merge(other.states[i]);
    }
  }
}
