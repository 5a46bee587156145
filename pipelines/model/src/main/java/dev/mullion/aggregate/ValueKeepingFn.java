package dev.mullion.aggregate;

import dev.mullion.aggregate.Calls.Output;
import dev.mullion.aggregate.Calls.Slot;
import dev.mullion.transforms.KeepsValues;
import dev.mullion.transforms.accumulator.ShapeTally;
import dev.mullion.transforms.accumulator.StateGroup;
import java.util.List;
import org.apache.beam.sdk.transforms.SerializableFunction;

/** A {@link ComputeFn} with at least one state that grows with its input. */
final class ValueKeepingFn<V> extends ComputeFn<V> implements KeepsValues<Accumulator, Aggregated> {
  ValueKeepingFn(
      SerializableFunction<V, Inputs> inputsOf,
      List<Slot> slots,
      List<Output> outputs,
      Generations lineage) {
    super(inputsOf, slots, outputs, lineage);
  }

  @Override
  public Accumulator summarize(Accumulator piece) {
    Accumulator summary = new Accumulator(shape.summariesOf(piece.states));
    summary.keyKinds = piece.keyKinds;
    summary.oldest = piece.oldest;
    return summary;
  }

  @Override
  public Tally<Accumulator, Aggregated> newTally() {
    return new ShapeTally<>(
        shape, (members, summary) -> extractFrom(StateGroup.membersOf(members), summary));
  }
}
