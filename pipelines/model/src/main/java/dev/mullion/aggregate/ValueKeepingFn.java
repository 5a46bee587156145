package dev.mullion.aggregate;

import dev.mullion.aggregate.Calls.Output;
import dev.mullion.aggregate.Calls.Slot;
import dev.mullion.transforms.KeepsValues;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.transforms.SerializableFunction;

/** A {@link ComputeFn} with at least one state that grows with its input. */
final class ValueKeepingFn<V> extends ComputeFn<V> implements KeepsValues<Accumulator, Aggregated> {
  private final List<Slot> slots;
  private final int[] growingSlots;

  ValueKeepingFn(SerializableFunction<V, Inputs> inputsOf, List<Slot> slots, List<Output> outputs) {
    super(inputsOf, slots, outputs);
    this.slots = slots;
    this.growingSlots =
        IntStream.range(0, slots.size())
            .filter(i -> slots.get(i).function().keepsValues())
            .toArray();
  }

  @Override
  public Accumulator summarize(Accumulator piece) {
    State[] states = piece.states.clone();
    for (int slot : growingSlots) {
      states[slot] = slots.get(slot).function().newState();
    }
    return new Accumulator(states, piece.keyKinds);
  }

  @Override
  public Tally<Accumulator, Aggregated> newTally() {
    return new Tallies();
  }

  private final class Tallies implements Tally<Accumulator, Aggregated> {
    private final State.Tally[] tallies =
        Arrays.stream(growingSlots)
            .mapToObj(slot -> ((State.Growing) slots.get(slot).function().newState()).newTally())
            .toArray(State.Tally[]::new);

    @Override
    public void add(Accumulator piece) {
      for (int i = 0; i < tallies.length; i++) {
        tallies[i].merge(piece.states[growingSlots[i]]);
      }
    }

    @Override
    public void remove(Accumulator piece) {
      for (int i = 0; i < tallies.length; i++) {
        tallies[i].remove(piece.states[growingSlots[i]]);
      }
    }

    @Override
    public Aggregated extract(Accumulator summary) {
      Object[] sources = Arrays.copyOf(summary.states, summary.states.length, Object[].class);
      for (int i = 0; i < tallies.length; i++) {
        sources[growingSlots[i]] = tallies[i];
      }
      return extractFrom(sources, summary.keyKinds);
    }
  }
}
